#!/bin/bash
# The compressor comes out below -Os with GCC, and still compresses.
# shellcheck source=tests/e2e/examples/example.bash
. "$(dirname "$0")/example.bash"

copy_project examples/host-tool
shrinks_and_rebuilds squeeze squeeze -DCMAKE_C_COMPILER=gcc
fresh/squeeze --pack <src/lz.c >packed
fresh/squeeze --unpack <packed | cmp - src/lz.c
