#!/bin/bash
# Sources of every origin are tuned, nothing leaks, and the SDK may move.
. "$(dirname "$0")/../rebuild.sh"

use_assorted src
configure b
build b smartest-app
if [ -e b/flashed ] || [ -e b/app ]; then fail "tuning linked the target"; fi
for name in main.c common.c extra/extra.c objects.c core/core.c '<build>/generated.c' \
  '<outside>/.*driver.c'; do
  grep -q "\"$name\"" src/smartest/*/app.cmake || fail "$name was not seen"
done
tuned b app
run b/second

# The second executable's common.c, and the exports, are as they are without Smartest.
configure off -DSMARTEST_MODE=off
cmp b/Assorted.cmake <(sed "s|$work/off|$work/b|" off/Assorted.cmake)
diff -r b/core/CMakeFiles/Export/*/Assorted.cmake off/core/CMakeFiles/Export/*/Assorted.cmake
object=CMakeFiles/second.dir/common.c.o
[ "$(ninja -C b -t commands $object)" = "$(ninja -C off -t commands $object)" ]

mkdir elsewhere
mv sdk elsewhere/kit
SDK_ROOT=$work/elsewhere/kit reproduces b app
