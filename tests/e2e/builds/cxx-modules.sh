#!/bin/bash
# CMake scans all C++20 for modules. Files that import one are tuned, and its own is built as it is.
. "$(dirname "$0")/../rebuild.sh"

mkdir src
cat >src/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(Modules LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 23)
add_library(scale)
target_sources(scale PUBLIC FILE_SET CXX_MODULES FILES scale.cppm)
add_executable(app main.cpp sum.cpp)
target_link_libraries(app PRIVATE scale)
find_package(Smartest REQUIRED)
smartest_optimize(app BUDGET 6 TEST app)
END
cat >src/main.cpp <<'END'
import scale;
int sum(int);
int main(int count, char**) {
  int total = 0;
  for (int i = 0; i < count; i++) total += scaled(sum(i)) / 7;
  return total == 0;
}
END
cat >src/sum.cpp <<'END'
int sum(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) total += (i * j) % 3 == 1 ? i / 2 + 1 : j / 7;
  return total + 5;
}
END

for setting in g++:safe g++:lto clang++-22:safe; do
  rm -rf b src/smartest
  printf '%b\n' '\xef\xbb\xbfexport module scale;' 'export auto scaled(auto n) { return n * 2; }' >src/scale.cppm
  configure b -DCMAKE_CXX_COMPILER="${setting%:*}" -DSMARTEST_ALLOW="${setting#*:}"
  tuned b app
  assert_report b app '.files[] | select(.name == "scale.cppm") | .remark | test("provides a C.. module")'
  reproduces b app

  # The cache knows that an importer's code changes with the module.
  before=$(query_report b app .baseline.flash)
  sed -i 's|n \* 2|n * n * 12345 / (n + 9) + n % 77|' src/scale.cppm
  build b
  tuned b app
  assert_report b app ".baseline.flash > $before"
done
