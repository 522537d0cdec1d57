#!/bin/bash
# Configuring does no more work for each call as the calls grow in number.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

mkdir src
echo 'int main(void) { return 0; }' >src/main.c
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Many C)
find_package(Smartest REQUIRED)
add_library(shared_code STATIC main.c)
foreach(i RANGE 1 ${CALLS})
  add_executable(app${i} main.c)
  target_link_libraries(app${i} shared_code)
  smartest_optimize(app${i})
endforeach()
END
configure b -DCALLS=1
commands_for() { cmake b -DCALLS="$1" --trace 2>&1 | wc -l; }
[ "$(commands_for 50)" -lt $((10 * $(commands_for 5))) ]
