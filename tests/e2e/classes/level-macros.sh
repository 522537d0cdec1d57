#!/bin/bash
# A tuned file and an untuned one agree on a header that asks how it is being optimised.
# shellcheck source=tests/e2e/classes/classes.bash
. "$(dirname "$0")/classes.bash"

project C 'add_executable(app main.c ring.c)' 'target_compile_options(app PRIVATE -Wall -Werror)'
cat >src/ring.h <<'END'
#if defined __OPTIMIZE_SIZE__ || defined __NO_INLINE__
enum { SLOTS = 4 };
#else
enum { SLOTS = 64 };
#endif
int slots(void);
END
{ echo '#include "ring.h"'; echo 'int slots(void) { return SLOTS; }'; divisions; } >src/ring.c
printf '#include "ring.h"\nint main(void) { return slots() != SLOTS; }\n' >src/main.c

for compiler in gcc clang; do
  rm -rf b
  configure b -DCMAKE_C_COMPILER=$compiler -DCMAKE_BUILD_TYPE=Release
  tune --exclude-sources main.c
  level_changed ring.c
  b/app
done
