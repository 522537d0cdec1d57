#!/bin/bash
# Mistakes in a call are fatal and named; what people really type is understood.
. "$(dirname "$0")/../common.sh"

mkdir src
echo 'int main(void) { return 0; }' >src/main.c
calling() {
  cat >src/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.10)
project(Keywords C)
find_package(Smartest 0.1 REQUIRED)
$1
add_executable(app main.c)
set_target_properties(app PROPERTIES CROSSCOMPILING_EMULATOR "env;A=1")
add_executable(my::app ALIAS app)
add_library(headers INTERFACE)
add_library(prebuilt STATIC IMPORTED)
END
}
rejects() {
  calling "smartest_optimize($1)"
  assert_fails "$2" cmake b "${@:3}"
}

calling 'smartest_optimize(my::app SCOPE Target ALLOW LTO gc-sections MAX_FLASH 65,536 MAX_RAM 0.25 KiB
  MAX_SLOWDOWN 5% MEASURE app TEST sh -c "a; b" $<CONFIG>)'
configure b -DSMARTEST_BUDGET=7
for line in budget=7 scope=target allow=lto max_flash=65536 max_ram=256 max_slowdown=5 measure=A=1 \
  "measure=$PWD/b/app" "test=a; b" test=MinSizeRel; do
  grep -qxF "$line" b/smartest/app/settings-MinSizeRel.txt || fail "no $line"
done

rejects "" "needs a target"
rejects "app BUGDET 5" "stray argument 'BUGDET'"
rejects "app FORBID -fa SEEDS 5" "stray argument 'SEEDS'"
rejects "app BUDGET SEED 2" "BUDGET needs a value"
rejects 'app TEST ""' "TEST needs a value"
rejects "app SEED 1 SEED 2" "SEED is given twice"
rejects "app BUDGET 0" "BUDGET is '0'"
rejects "app MAX_FLASH 1,5K" "MAX_FLASH is '1,5K'.*comma is ambiguous"
rejects "app MAX_FLASH 64 KiX" "stray argument 'KiX'"
rejects "app SCOPE file target" "stray argument 'target'"
rejects "app OBJECTIVE time MEASURE app SCOPE function" "is scored by size"
rejects "app SCOPE line" "SCOPE is 'line', but must be one of target, file"
rejects "app ALLOW ltoo" "ALLOW is 'ltoo'"
rejects "app OBJECTIVE time" "needs MEASURE"
rejects "app EXCLUDE_TARGETS nothing" "'nothing', which is not a target"
rejects "nothing" "no target 'nothing'"
rejects "headers" "'headers' is an interface library"
rejects "prebuilt" "'prebuilt' is an imported target"
rejects "app)
smartest_optimize(my::app" "second call for 'app'"
rejects "app" "SMARTEST_STRATEGY is 'best'" -DSMARTEST_STRATEGY=best
rejects "app" "SMARTEST_MODE is 'on'" -DSMARTEST_STRATEGY=auto -DSMARTEST_MODE=on
rejects "app" "there is no tuning" -DSMARTEST_MODE=Require
