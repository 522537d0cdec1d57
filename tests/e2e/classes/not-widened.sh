#!/bin/bash
# A link that collects unused sections does not allow the tuning to split more of them.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

project C 'add_executable(app main.c)' 'target_compile_options(app PRIVATE -ffunction-sections)' \
  'target_link_options(app PRIVATE LINKER:--gc-sections)'
cat >src/main.c <<'END'
volatile int status = 1;
int calibration[500] = {1};
int main(void) { return status - 1; }
END
configure b
tune
nm b/app | grep calibration >/dev/null
tune --allow gc-sections
if nm b/app | grep calibration; then fail "ALLOW gc-sections did not split the data"; fi
