cmake_minimum_required(VERSION 4.4)
set(_smartest_version 0.3.0)

# Inside another project, which may be a C-only cross build, Smartest is only its CMake module.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  set_property(GLOBAL PROPERTY _SMARTEST_VERSION ${_smartest_version})
  include(cmake/Smartest.cmake)
  return()
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
project(Smartest VERSION ${_smartest_version} LANGUAGES CXX)

include(cmake/HostBuild.cmake)
find_package(nlohmann_json REQUIRED)
add_subdirectory(tool)
add_subdirectory(features)
add_subdirectory(emulator)
set(SMARTEST_HELPERS smartest_step smartest_isolate smartest_relink smartest_features
                     smartest_emulator)
add_dependencies(smartest_tuner ${SMARTEST_HELPERS})
include(cmake/Install.cmake)

option(SMARTEST_BUILD_TESTS "Build Smartest's own tests" OFF)
if(SMARTEST_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
