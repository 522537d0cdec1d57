#!/bin/bash
# OBJECTIVE time searches up to -O3, and confirms a real gain.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

cat >src/main.c <<'END'
#include <unistd.h>

__attribute__((noipa)) void first(void) {}
__attribute__((noipa)) void second(void) {}

// Sleeping stands in for slow code, and is as slow on a busy machine as on an idle one. Only the
// levels for speed align functions.
int main(void) {
  if (((long)second - (long)first) % 16 != 0) usleep(100000);
  return 0;
}
END
configure tree
tune tree --objective time --measure ledger --budget 4
assert_report tree ledger '.measured.timed and .measured.tuned < 0.9 * .measured.baseline'
get_tuned_flags main.c | grep -q -- '-O[123]'
