#!/bin/bash
# Branches that tune different files merge, and tuning again settles what a merge leaves.
. "$(dirname "$0")/lockfile.bash"

vcs() { run git -C src -c user.name=test -c user.email=test@example.invalid "$@"; }
save() {
  vcs add -A
  vcs commit -m change
}
# branch <name> <file> <flags>: as if an edit of the file had been tuned.
branch() {
  vcs checkout -b "$1" main
  give "$2" "$3"
  sed -i "s/ seal=/ seal=$1/" src/smartest/*/bare.result
  save
}
tune_bare -DSMARTEST_SEED=1
vcs init -b main
save
branch one work.c -fweb
branch two start.c -fno-gcse
vcs merge one -m both
run cmake b -DSMARTEST_MODE=require
compiles b work.c -fweb
compiles b start.c -fno-gcse

sed -i '/"work.c"/p' "$tuning"
assert_fails "two lines for work.c" cmake b
vcs checkout .

branch three work.c -fno-ivopts
assert_fails CONFLICT git -C src -c user.name=test -c user.email=test@example.invalid merge one
printf '<<<<<<< ours\n=======\n>>>>>>> theirs\n' >>src/smartest/flags.cmake
run cmake b -DSMARTEST_MODE=auto
assert_output "Warning.* not applied: it has a merge conflict"
assert_fails "not settled" cmake --build b --target smartest-verify
build b smartest-bare
if grep -r '^<<<<<<<' src/smartest; then fail "a conflict is left"; fi
build b smartest-verify
