# cmake -DHOST_DIR=<directory> -P BuildTuner.cmake
# Builds the tuner for this host, whatever the project that asks for it is built for.
cmake_minimum_required(VERSION 4.4)

foreach(name IN ITEMS CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE CMAKE_BUILD_TYPE
                      CMAKE_GENERATOR MAKEFLAGS PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR)
  unset(ENV{${name}})
endforeach()

if(NOT EXISTS "${HOST_DIR}/build.ninja")
  execute_process(COMMAND "${CMAKE_COMMAND}" -G Ninja -S "${CMAKE_CURRENT_LIST_DIR}/.."
                          -B "${HOST_DIR}" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
                  RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "The Smartest tuner cannot be built here. Run its "
                        "scripts/install-packages, or name a tuner in SMARTEST_EXECUTABLE.")
  endif()
endif()
execute_process(COMMAND "${CMAKE_COMMAND}" --build "${HOST_DIR}" COMMAND_ERROR_IS_FATAL ANY)
