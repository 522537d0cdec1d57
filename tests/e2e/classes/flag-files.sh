#!/bin/bash
# Flags in a Clang configuration file, a GCC specs file or a response file are the project's own.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

project C 'add_executable(app main.c)'
echo 'int main(void) { return 0; }' >src/main.c
printf '# For the profiler\n-fno-omit-frame-pointer\n' >own.cfg
printf '*cc1:\n+ -ftree-pre\n' >own.specs
echo "@$PWD/inner.rsp" >own.rsp
echo -ftree-pre >inner.rsp

# keeps <compiler> <flags that name a file> <the flag that would reverse the file's>
keeps() {
  configure b -DCMAKE_C_COMPILER="$1" -DCMAKE_C_FLAGS=
  tried
  offered "^$3\$"
  configure b -DCMAKE_C_FLAGS="$2"
  tried
  not_offered "^$3\$"
}
keeps gcc "-specs=$PWD/own.specs" -fno-tree-pre
keeps gcc "@$PWD/own.rsp" -fno-tree-pre
rm -r b
keeps clang "--config $PWD/own.cfg" -fomit-frame-pointer
