#!/bin/bash
# The installed man page and completion script describe the commands and the table of settings.
. "$(dirname "$0")/../common.sh"

run groff -man -ww -z "$SMARTEST_PREFIX/share/man/man1/smartest.1"
[ ! -s log ] || fail "groff warns: $(cat log)"
run groff -man -Tascii -P-cbou -rHY=0 -rLL=400n "$SMARTEST_PREFIX/share/man/man1/smartest.1"
assert_output "smartest compare .*--ram-limit GROWTH"
assert_output "--scope SCOPE .*target, file, function, passes \(file\)"
assert_output "CMAKE KEYWORDS .*MAX_FLASH BYTES .*CMAKE VARIABLES .*SMARTEST_MODE"

# shellcheck source=/dev/null
. "$SMARTEST_PREFIX/share/bash-completion/completions/smartest"
# expect_completion <expected> <word>...
expect_completion() {
  COMP_WORDS=(smartest "${@:2}")
  COMP_CWORD=$(($# - 1))
  _smartest
  [ "${COMPREPLY[*]}" = "$1" ] || fail "'${*:2}' completes to '${COMPREPLY[*]}', not '$1'"
}
mkdir 'my tree'
touch my.elf
expect_completion "tune train" t
expect_completion "--max-slowdown --max-stack-growth" tune --max-s
expect_completion "" verify --budg
expect_completion "file function" tune --scope f
expect_completion "passes" tune --scope = p
expect_completion "" tune --scope file f
expect_completion "gc-sections" tune --allow lto g
expect_completion "my tree" tune -B my
expect_completion "my.elf" compare my.
