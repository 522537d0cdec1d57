#!/bin/bash
# Under LTO, static functions of one name in different files are searched separately.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

echo 'add_firmware(main.c first.c second.c)' | write CMakeLists.txt
for file in first second; do
  divisor=${#file}
  write $file.c <<END
static int scan(const char* text, int* fields) {
  int count = 0;
  for (int i = 0; text[i]; i++) {
    int value = 0;
    for (; text[i] >= '0' && text[i] <= '9'; i++) value = value * $divisor + text[i] - '0';
    for (int j = count++; j > 0; j--) fields[j] = fields[j - 1] / $divisor + (value % 3 ? j : i);
    switch (text[i]) {
      case ',': fields[0] = value; break;
      case ';': fields[0] = -value; break;
      case '+': fields[0] += value * count; break;
      case 0: return count;
    }
  }
  return count;
}
int (*volatile ${file}_scanner)(const char*, int*) = scan;
END
done
write main.c <<'END'
extern int (*volatile first_scanner)(const char*, int*), (*volatile second_scanner)(const char*, int*);
int main(void) { int fields[4] = {0}; return first_scanner("1,2", fields) != second_scanner("3;4", fields); }
END
firmware_trap shape 'ALLOW;lto;gc-sections;BUDGET;40'
tune_and_run
for file in first second; do
  assert_report b app "(.files[] | select(.name | endswith(\"main.c\")) | .flags) as \$shared |
    any(.files[]; (.name | endswith(\"$file.c\")) and (.flags - \$shared | length > 0))"
done
assert_release_matches_report
