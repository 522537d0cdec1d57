#!/bin/bash
# A full disk is a clear error, not a failed candidate, and spoils nothing.
# shellcheck source=tests/e2e/faults/sabotage.bash
. "$(dirname "$0")/sabotage.bash"

tune_once

sabotage 3 'echo bytes >/dev/full; exit 1'
assert_fails 'Free some disk space' smartest tune -B b
same_tuning_as_earlier

# Here the tuner's own files cannot grow.
# shellcheck disable=SC2016
assert_fails 'disk space|free space' bash -c 'ulimit -f 40 && exec "$@"' - smartest tune -B b
same_tuning_as_earlier

run smartest tune -B b
same_tuning_as_earlier
