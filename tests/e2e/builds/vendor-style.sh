#!/bin/bash
# What vendors' projects do: Debug by default, flags that no property shows, packages hidden by
# the toolchain file, and sources from an imported target that only a subdirectory sees.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
mkdir src/app sdk
mv src/start.c src/app
mv src/work.c sdk
cat >src/arm.cmake <<'END'
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR ARM)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_EXE_LINKER_FLAGS_INIT --specs=nosys.specs)
set(CMAKE_FIND_ROOT_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
add_definitions(-mthumb)
END
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Debug)
endif()
project(Vendor C)
find_package(Smartest 0.1 REQUIRED)
add_subdirectory(app)
END
cat >src/app/CMakeLists.txt <<'END'
add_library(vendor::sdk INTERFACE IMPORTED)
target_sources(vendor::sdk INTERFACE "$ENV{SDK}/work.c")
target_compile_definitions(vendor::sdk INTERFACE BOARD="z")
add_executable(fw-1.0.elf start.c)
target_link_libraries(fw-1.0.elf vendor::sdk -nostdlib -T${CMAKE_SOURCE_DIR}/boards/a/memory.ld)
target_compile_options(fw-1.0.elf PRIVATE $<$<COMPILE_LANGUAGE:C>:-mcpu=cortex-m4;-mfloat-abi=soft>)
smartest_optimize(fw-1.0.elf BUDGET 5)
END

export SDK=$work/sdk
configure b --toolchain arm.cmake -DCMAKE_BUILD_TYPE=Release
tuned b fw-1.0.elf
reproduces b app/fw-1.0.elf
