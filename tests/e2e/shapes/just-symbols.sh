#!/bin/bash
# Another image takes its symbols from the tuned one, which must therefore keep them.
# shellcheck source=tests/e2e/shapes.bash
. "$(dirname "$0")/../shapes.bash"

write CMakeLists.txt <<'END'
add_firmware(../board/main.c services.c)
add_executable(plugin plugin.c)
target_link_options(plugin PRIVATE -nostdlib -Wl,-e,start -Wl,--just-symbols=$<TARGET_FILE:app>)
add_dependencies(plugin app)
END
write_sum services.c service
echo 'int service(int); int start(void) { return service(4); }' | write plugin.c

firmware_trap shape 'ALLOW;gc-sections;lto;EMULATE;off'
tune_and_run
assert_output 'keep service.*plugin'
build b plugin
