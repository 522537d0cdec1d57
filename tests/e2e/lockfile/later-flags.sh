#!/bin/bash
# A flag or an exclusion that the project gives after tuning wins, with or without Smartest.
. "$(dirname "$0")/lockfile.bash"

tune_bare -DCMAKE_BUILD_TYPE=Release
give work.c "-Os -fno-ivopts -fweb"
give start.c "-fno-gcse"

# yields <line of CMake> [cmake option]...
yields() {
  only "$1"
  configure b -DCMAKE_BUILD_TYPE=Release "${@:2}"
  compiles_without b work.c -fweb
}
yields 'set_source_files_properties(work.c PROPERTIES COMPILE_OPTIONS -O0)'
assert_output "Warning.* work.c \(-O0\)"
compiles b start.c -fno-gcse
assert_fails "now gives -O0 to work.c" cmake --build b --target smartest-verify
yields 'set_source_files_properties(work.c PROPERTIES COMPILE_FLAGS -O3)'
yields 'target_compile_options(bare PRIVATE "SHELL:-Wall -fivopts")'
compiles b start.c -fno-gcse
yields 'string(APPEND CMAKE_C_FLAGS " -fivopts")'
yields 'add_library(timing INTERFACE)
  target_compile_options(timing INTERFACE $<$<COMPILE_LANGUAGE:C>:-Wall;-O1>)
  target_link_libraries(bare timing)'
assert_fails "has a new flag" cmake b -DSMARTEST_MODE=require
yields 'set_property(SOURCE work.c PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-fivopts>)' \
  -DSMARTEST_MODE=auto
if [[ $(cmake --version) == *" 3."* ]]; then yields 'add_definitions(-fivopts)'; fi

# Flags on other subjects, or for another configuration, are no reason to give way.
only 'target_compile_options(bare PRIVATE -fno-common -fno-ivopts $<$<CONFIG:Debug>:-O0>)'
run cmake b -DSMARTEST_MODE=require
compiles b work.c -fweb

only ''
sed -i 's/smartest_optimize(bare/& EXCLUDE_SOURCES w*.c BUDGET 3/' src/CMakeLists.txt
run cmake b -DSMARTEST_MODE=auto
compiles_without b work.c -fweb
assert_fails "work.c \(excluded\)" release fresh
run release fresh -DSMARTEST_MODE=auto
compiles_without fresh work.c -fweb
compiles fresh start.c -fno-gcse
