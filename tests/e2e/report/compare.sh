#!/bin/bash
# `smartest compare` finds what grew between two checkouts, and fails past a limit.
# shellcheck source=tests/e2e/common.sh
. "$(dirname "$0")/../common.sh"

# checkout <directory> <bytes of the table>: builds it with debug information, with LTO, and with a map.
checkout() {
  mkdir -p "$1/src" "$1/build"
  echo "const char table[$2] = {1};" >"$1/src/table.c"
  echo 'extern const char table[]; int main(int n, char** v) { return table[n]; }' >"$1/src/main.c"
  (
    cd "$1/build"
    gcc -Os -g ../src/*.c -o debug
    gcc -Os -g -flto ../src/*.c -o lto
    for name in main table; do gcc -Os -c ../src/$name.c -o $name.c.o; done
    gcc ./*.c.o -Wl,-Map=mapped.map -o mapped
  )
}
checkout old 1024
checkout new 2048

for image in debug lto mapped; do
  run smartest compare old/build/$image new/build/$image
  assert_output '\+1,024 1,024 2,048 table in (src/|\./)?table\.c'
  if grep -q main log; then fail "$image: main did not change"; fi
done

before=old/build/debug after=new/build/debug
for limit in 1024 1K 1kB 0x400 99% '99.5 %'; do run smartest compare $before $after --limit "$limit"; done
for limit in 0 5 5% 1023; do
  assert_fails 'Flash grew by 1,024 bytes, more than the limit' smartest compare $before $after --limit $limit
done
run smartest compare $after $before --limit 0 --ram-limit 0
assert_fails '\| .table. in .src/table.c. \| \+1,024 \|' smartest compare $before $after --markdown --limit 5

assert_fails 'bytes .* or a percentage' smartest compare $before $after --limit lots
assert_fails 'name two builds' smartest compare $before
assert_fails 'neither a report.json nor an ELF file' smartest compare old/src/main.c $after
head -c 100 $after >cut.elf
assert_fails 'cut.elf' smartest compare $before cut.elf
