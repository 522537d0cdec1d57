# A C-only program that needs no C library, so that any cross compiler builds it. BOARD picks a
# definition and LAYOUT a linker script. SMARTEST_ROUTE is how it gets Smartest.
cmake_minimum_required(VERSION 3.16)
project(Bare C)

if(SMARTEST_ROUTE STREQUAL "subdirectory")
  add_subdirectory("${SMARTEST_SOURCE}" smartest)
elseif(SMARTEST_ROUTE STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(Smartest GIT_REPOSITORY "${SMARTEST_SOURCE}" GIT_TAG main)
  FetchContent_MakeAvailable(Smartest)
elseif(NOT SMARTEST_ROUTE STREQUAL "none")
  find_package(Smartest REQUIRED)
endif()
if(COMMAND smartest_optimize)
  smartest_optimize(bare)
endif()

set(BOARD a CACHE STRING "The board")
set(LAYOUT a CACHE STRING "The memory layout")
file(GLOB sources *.c)
add_executable(bare ${sources})
target_compile_definitions(bare PRIVATE BOARD="${BOARD}")
target_compile_options(bare PRIVATE -ffreestanding)
target_link_options(bare PRIVATE -nostdlib -static -T
                    "${PROJECT_SOURCE_DIR}/boards/${LAYOUT}/memory.ld")
