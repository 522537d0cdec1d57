#!/bin/bash
# Flags reach a source that an expression picks outside the tree, and unity batches, but not a batch
# or a library that is excluded later. An archive of LTO objects is made by the compiler's own ar.
. "$(dirname "$0")/lockfile.bash"

mkdir -p os/{m3,m4}
cp src/work.c os/m3/port.c
mv src/work.c os/m4/port.c
echo 'int spare(void) { return 1; }' >src/spare.c
echo 'add_library(os STATIC $<$<BOOL:0>:m3/port.c> $<$<BOOL:1>:$<LOWER_CASE:M4>/port.c>)' \
  >os/CMakeLists.txt
add 'add_subdirectory(../os os)' 'target_link_libraries(bare os)' \
  'set_target_properties(bare PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 1)'
tune_bare -DSMARTEST_SEED=1
for file in port.c unity_0_c.c unity_1_c.c; do give $file "-flto -fweb"; done
run cmake b -DSMARTEST_MODE=require
for file in m4/port.c unity_0_c.c unity_1_c.c; do compiles b $file -fweb; done
ninja -C b -t commands os | grep 'gcc-ar.* qc .*gcc-ranlib' >/dev/null

if [[ $(cmake --version) != *" 3."* ]]; then
  run release short -DCMAKE_INTERMEDIATE_DIR_STRATEGY=SHORT
  compiles short unity_1_c.c -fweb
fi

cp "$tuning" saved.cmake
echo 'set(smartest_earlier_links first)' >>"$tuning"
sed -i 's/link_flags ".*"/link_flags "-Wl,--sort-common"/' "$tuning"
add 'add_executable(first EXCLUDE_FROM_ALL spare.c)'
run cmake b
ninja -C b -t commands first | grep -- --sort-common >/dev/null
cp saved.cmake "$tuning"

sed -i 's/smartest_optimize(bare/& EXCLUDE_TARGETS os EXCLUDE_SOURCES start.c/' src/CMakeLists.txt
run release fresh -DSMARTEST_MODE=auto
compiles fresh unity_0_c.c -fweb
compiles_without fresh unity_1_c.c -fweb
compiles_without fresh m4/port.c -fweb

run cmake b -DSMARTEST_MODE=off
if ninja -C b -t commands os | grep gcc-ar; then fail "the archiver outlives the tuning"; fi
