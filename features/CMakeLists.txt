# A program of its own, so that the tuner neither loads libclang nor dies with it.

# Debian's ClangConfig.cmake can be there without the headers, so it is not used.
file(GLOB llvm_roots /usr/lib/llvm-*)
list(SORT llvm_roots COMPARE NATURAL ORDER DESCENDING)
find_path(LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_roots} PATH_SUFFIXES include REQUIRED)
find_library(LIBCLANG_LIBRARY clang HINTS "${LIBCLANG_INCLUDE_DIR}/../lib" REQUIRED)
file(GLOB resource_dirs "${LIBCLANG_INCLUDE_DIR}/../lib*/clang/*")
find_path(LIBCLANG_RESOURCE_DIR include/stddef.h HINTS ${resource_dirs} NO_DEFAULT_PATH REQUIRED)

add_executable(smartest_features count.cpp facts.cpp main.cpp program.cpp)
target_include_directories(smartest_features SYSTEM PRIVATE "${LIBCLANG_INCLUDE_DIR}")
target_compile_definitions(smartest_features PRIVATE RESOURCE_DIR="${LIBCLANG_RESOURCE_DIR}")
target_link_libraries(smartest_features PRIVATE "${LIBCLANG_LIBRARY}")
set_target_properties(
  smartest_features
  PROPERTIES OUTPUT_NAME smartest-features
             RUNTIME_OUTPUT_DIRECTORY "${SMARTEST_HELPER_DIR}"
             INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS smartest_features DESTINATION libexec/smartest)
