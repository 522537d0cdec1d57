# One program of the benchmark, named by PROGRAM, as the target `program`. The
# sources come from Debian's packages; only drivers and configuration headers
# are kept here.
cmake_minimum_required(VERSION 4.4)
project(Benchmark LANGUAGES C CXX)

set(PROGRAM
    ""
    CACHE STRING "A folder here, or stb_<library>")
set(UNPACKED
    ""
    CACHE PATH "Where the program's sources were unpacked")
set(REVISION
    1
    CACHE STRING "Changing this stands for an edit of the program's main file")

# Writes <name>.c, which holds the code of a single-header library.
function(implement_header name macro)
  configure_file(implementation.c.in ${name}.c @ONLY)
endfunction()

# Copies what is needed of a system folder, which must stay off a cross
# compiler's search path.
function(copy_here)
  file(COPY ${ARGN} DESTINATION "${PROJECT_BINARY_DIR}")
endfunction()

# Writes revision.h, which only the program's main file includes.
function(write_revision)
  configure_file(revision.h.in revision.h @ONLY)
endfunction()

# An executable that is never run, so needs no start-up code: the image is the
# program alone.
function(add_bare_program)
  add_executable(program ${ARGN})
  target_link_options(program PRIVATE -Wl,--entry=main)
endfunction()

set(CMAKE_INCLUDE_CURRENT_DIR ON)
if(PROGRAM MATCHES "^stb_")
  string(TOUPPER "${PROGRAM}_IMPLEMENTATION" macro)
  implement_header(${PROGRAM} ${macro})
  add_library(program OBJECT ${PROGRAM}.c)
  target_include_directories(program PRIVATE /usr/include/stb)
  target_compile_options(program PRIVATE -ffunction-sections -fdata-sections)
else()
  include(${PROGRAM}/program.cmake)
endif()
