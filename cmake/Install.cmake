# Installs what is not a program, and describes the packages. Consumers never read this file.

include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/SmartestConfigVersion.cmake"
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/SmartestConfigVersion.cmake" DESTINATION share/smartest/cmake)
install(DIRECTORY cmake rules DESTINATION share/smartest
        REGEX "/(BuildTuner|HostBuild|Install)\\.cmake$" EXCLUDE)
install(DIRECTORY docs/ DESTINATION share/doc/smartest OPTIONAL)

# The tuner prints its own man page and completion script.
set(REFERENCE_DIR "${PROJECT_BINARY_DIR}/reference")
file(MAKE_DIRECTORY "${REFERENCE_DIR}")
foreach(document IN ITEMS man-page bash-completion)
  install(CODE "execute_process(COMMAND [==[$<TARGET_FILE:smartest_tuner>]==] --${document}
                OUTPUT_FILE [==[${REFERENCE_DIR}/${document}]==] COMMAND_ERROR_IS_FATAL ANY)")
endforeach()
install(FILES "${REFERENCE_DIR}/man-page" DESTINATION share/man/man1 RENAME smartest.1)
install(FILES "${REFERENCE_DIR}/bash-completion" DESTINATION share/bash-completion/completions
        RENAME smartest)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME smartest)
set(CPACK_PACKAGE_CONTACT "The Smartest project")
set(CPACK_PACKAGE_VENDOR "The Smartest project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Code-size tuner for CMake projects")
set(CPACK_PACKAGE_DESCRIPTION
    "Searches for the compiler flags that make a target smallest, and writes them to CMake files.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# CMake is left out, since the version that tuning needs often comes from elsewhere.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ninja-build, git")
# libclang parses with Clang's own headers, which its library's package does not bring.
if(LIBCLANG_RESOURCE_DIR MATCHES "/llvm-([0-9]+)/")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
