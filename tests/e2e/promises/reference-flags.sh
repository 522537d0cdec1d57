#!/bin/bash
# A class that needs a repair is offered with its worth, and allowing it gives at least that.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c driver.c)' | write CMakeLists.txt
write_sum driver.c transfer
echo 'int unused(int x) { return transfer(x) / 7 + transfer(x + 1); }' >>src/shape/driver.c
write main.c <<'END'
int transfer(int);
void in_assembly_only(void) {}
__attribute__((naked)) void SVC_Handler(void) { __asm__ volatile("b in_assembly_only"); }
int main(void) { return transfer(0) != 5; }
END
firmware_trap shape 'BUDGET;2;EMULATE;off'
tune_and_run
assert_report b app '.classes_off[] | select(.name == "lto") | .bytes > 0 and (.remark | test("repair"))'
promised=$(query_report b app '.tuned.flash - (.classes_off[] | select(.name == "lto") | .bytes)')

# After a small edit the estimate stands, and says so; after a large one it is made again.
remark() { query_report b app '.classes_off[] | select(.name == "lto") | .remark'; }
sed -i 's/!= 5/!= 5 + 0/' src/shape/main.c
build b smartest
[[ $(remark) == *'before the latest edits'* ]] || fail "the estimate was made again"
write_sum more.c other
cat src/shape/more.c >>src/shape/driver.c
sed -i 's/^int main(void) { return/int other(int);\n& other(0) == 1 ||/' src/shape/main.c
build b smartest
[[ $(remark) != *'before the latest edits'* ]] || fail "the estimate is stale"
sed -i 's/ other(0) == 1 ||//' src/shape/main.c

firmware_trap shape 'BUDGET;2;EMULATE;off;ALLOW;lto'
tune_and_run
assert_report b app ".tuned.flash <= $promised and (.recipe.broken | test(\"in_assembly_only\"))"
