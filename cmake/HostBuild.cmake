# How Smartest's own programs are built. Consumers never read this file.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Building Smartest needs GCC 16 or later; ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name another in CMAKE_CXX_COMPILER.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
# In a unity build GCC takes each source for a header, and objects to local types in coroutines.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  add_compile_options(-Wno-subobject-linkage)
endif()
# The compilers that the tuner runs do the work, so -O3 would only make this build longer.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Seeded searches must take the same turns on every host.
add_compile_options(-ffp-contract=off)

# The required GCC is newer than the C++ runtime of the distributions that the packages are for, so
# that runtime is linked statically. It is not exported: libclang keeps using the system's own.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed)

# The build tree has the layout of an installation, so the tuner finds its parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(SMARTEST_HELPER_DIR "${PROJECT_BINARY_DIR}/libexec/smartest")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/smartest")
foreach(directory IN ITEMS rules cmake)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${directory}"
       "${PROJECT_BINARY_DIR}/share/smartest/${directory}" SYMBOLIC)
endforeach()

# Makes the current directory of tool/ a library. It can include only the directories that it links:
# each is reached through an include directory of its own.
function(smartest_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  set(include_dir "${CMAKE_CURRENT_BINARY_DIR}/include")
  file(MAKE_DIRECTORY "${include_dir}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${include_dir}/${name}" SYMBOLIC)
  list(TRANSFORM arg_USES PREPEND smartest_)
  add_library(smartest_${name} STATIC ${sources})
  target_include_directories(smartest_${name} PUBLIC "${include_dir}")
  target_link_libraries(smartest_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
