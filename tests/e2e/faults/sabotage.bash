# shellcheck shell=bash
# Sourced by the tests of faults: a host project whose compiler can be made to misbehave.
# shellcheck source=tests/e2e/traps.sh
. "$(dirname "${BASH_SOURCE[0]}")/../traps.sh"

cat >launcher <<'END'
#!/bin/bash
here=$(dirname "$0")
for word; do
  [ "${previous:-}" = -o ] && object=$word
  previous=$word
done
if [[ "$*" == *workload.c* && "$*" =~ " "(-fno-|--param) && "$*" != *" -E "* ]]; then
  echo >>"$here/candidates"
  fault=$here/fault.$(wc -l <"$here/candidates")
  [ -e "$fault" ] && mv "$fault" "$fault.struck" && . "$fault.struck"
fi
exec "$@"
END
chmod +x launcher
host_trap aliasing 'ALLOW;gc-sections' -DSMARTEST_BUDGET=12 -DSMARTEST_JOBS=1 -DCMAKE_C_COMPILER_LAUNCHER="$PWD/launcher"

# sabotage <n> <shell code>: runs before the nth candidate's compile, with its $object and "$@".
sabotage() {
  rm -f candidates "fault.$1.struck"
  echo "$2" >"fault.$1"
}

# tune_once: a clean tuning, kept in the directory earlier. The cache is then emptied.
tune_once() {
  run smartest tune -B b
  cp -r src/smartest earlier
  run smartest cache -B b --clear
}

same_tuning_as_earlier() {
  diff -r earlier src/smartest || fail "the tuning changed"
}

# until_true <command>...: waits up to a minute.
until_true() {
  for _ in $(seq 600); do
    if "$@"; then return; fi
    sleep 0.1
  done
  fail "never true: $*"
}

# Whether no process works in this test's build tree any more.
all_quiet() {
  [ -z "$(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$work/b*" 2>/dev/null)" ]
}
