#!/bin/bash
# Where LTO only adds padding between variables, one small file stays out and the others stay in.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_firmware(main.c sum.c first.c second.c)
set_source_files_properties(first.c PROPERTIES COMPILE_OPTIONS -fno-lto)
END
echo 'volatile char first;' | write first.c
echo 'volatile char second;' | write second.c
write_sum sum.c sum
write main.c <<'END'
extern volatile char first, second;
int sum(int);
int main(void) { return sum(0) != 5 || first + second != 0; }
END

firmware_trap shape 'ALLOW;lto'
tune_and_run
assert_output 'fno-lto for shape/second.c is added, because otherwise static RAM grows'
assert_has_flag sum.c -flto
assert_report b app '.tuned.ram <= .baseline.ram and .refusals == []'
