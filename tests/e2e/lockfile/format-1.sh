#!/bin/bash
# A tuning of format 1 applies beside either flags.cmake, and tuning again migrates it.
. "$(dirname "$0")/lockfile.bash"

add 'target_compile_definitions(bare PRIVATE PASS="hush" WHERE="/a")'
tune_bare -DSMARTEST_SEED=1
rm src/smartest/*/bare.result
{
  echo 'set(smartest_format 1)'
  grep -E '_(target|config|processor|language|compiler_|machine_flags|linker_scripts|seed)' "$tuning"
  echo 'set(smartest_definitions "BOARD=\"a\"" "PASS=\"hush\"")'
  printf 'set(smartest_%s 1)\n' {baseline,tuned}_{flash,ram} {inputs,image}_hash
  echo 'set(smartest_link_flags "-flto")'
  printf 'list(APPEND smartest_sources "bare" "%s" "-flto -fweb")\n' start.c work.c
} >old.cmake
mv old.cmake "$tuning"

run release fresh
assert_output "Warning.* uses lto, and is too old"
compiles fresh work.c -fweb
build b smartest-verify
assert_fails "tuned without -DBOARD=b" release other -DBOARD=b

# Where Smartest is installed, its own code takes over from an older flags.cmake.
cat >src/smartest/flags.cmake <<'END'
# Written by Smartest, format 1.
set_property(GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR "${CMAKE_CURRENT_LIST_DIR}")
function(_smartest_apply_tunings)
  message(FATAL_ERROR "the older code ran")
endfunction()
_smartest_call_last(_smartest_apply_tunings)
END
only 'set_source_files_properties(work.c PROPERTIES COMPILE_OPTIONS -O0)'
run cmake b
compiles b start.c -fweb
compiles_without b work.c -fweb

build b smartest-bare
grep -q 'smartest_format 2' "$tuning"
if grep -r hush src/smartest; then fail "the value is still there"; fi
