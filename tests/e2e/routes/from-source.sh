#!/bin/bash
# add_subdirectory and FetchContent build the tuner for the host, and only on demand.
. "$(dirname "$0")/../rebuild.sh"

# The real module, with a one-file mock of the tuner's sources, which take minutes to compile.
mkdir -p vendored/{tool,features,emulator}
touch vendored/{features,emulator}/CMakeLists.txt
cp -r "$repo/CMakeLists.txt" "$repo/cmake" "$repo/rules" vendored
cat >vendored/tool/CMakeLists.txt <<'END'
add_executable(smartest_tuner main.cpp)
set_target_properties(smartest_tuner PROPERTIES OUTPUT_NAME smartest)
foreach(helper IN ITEMS step isolate relink features emulator)
  add_executable(smartest_${helper} EXCLUDE_FROM_ALL main.cpp)
endforeach()
END
cat >vendored/tool/main.cpp <<END
#include <unistd.h>
int main(int, char** arguments) { return execv("$SMARTEST_PREFIX/bin/smartest", arguments); }
END
run git -C vendored init -b main
run git -C vendored add .
run git -C vendored -c user.name=Test -c user.email=test@example.org commit -m Smartest

copy_project tests/projects/bare
export CC=arm-none-eabi-gcc CXX=arm-none-eabi-g++ CXXFLAGS=-mthumb PATH=${PATH#*:}
route() {
  rm -rf b src/smartest
  run cmake -S src -B b "${bare_metal[@]}" -DCMAKE_SYSTEM_PROCESSOR=arm -DSMARTEST_BUDGET=5 \
    -DCMAKE_BUILD_TYPE=Release -DSMARTEST_ROUTE="$1" -DSMARTEST_SOURCE="$2"
  if grep CMAKE_CXX_COMPILER: b/CMakeCache.txt; then fail "C++ was enabled"; fi
  build b
  [ ! -e b/CMakeFiles/smartest-host ]
  tuned b bare
}
route subdirectory "$work/vendored"
route fetch "file://$work/vendored"
rm -rf vendored
PATH=$SMARTEST_PREFIX/bin:$PATH reproduces b bare -DSMARTEST_ROUTE=fetch -DSMARTEST_SOURCE="file://$work/vendored"
