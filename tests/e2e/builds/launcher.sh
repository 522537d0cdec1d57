#!/bin/bash
# Function and pass scopes rebuild without Smartest, through the user's launcher.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
printf '#!/bin/sh\necho "$*" >>%s/launched\nexec "$@"\n' "$work" >log-command
chmod +x log-command
scope() {
  rm -rf b src/smartest
  configure b "${bare_metal[@]}" -DCMAKE_SYSTEM_PROCESSOR=arm -DCMAKE_C_COMPILER="$1" \
    -DCMAKE_C_FLAGS="-mcpu=cortex-m3 -mthumb -g" -DSMARTEST_BUDGET=5 "${@:3}"
  build b smartest
  sed -i "s/\"work.c\" \".*\"/\"work.c\" \"$2\"/" src/smartest/*/bare.cmake
  sed -i 's/smartest_overridden ""/smartest_overridden "-Os"/' src/smartest/*/bare.cmake
  sed 's/$/\r/' "$SMARTEST_PREFIX/share/smartest/cmake/launch.sh" >src/smartest/launch.sh
  run cmake b -DCMAKE_C_COMPILER_LAUNCHER="$work/log-command"
  build b
  grep -qE 'work.c.obj.(i|bc)$' launched
  rm launched
  build b
  assert_output "no work to do"
  without_smartest run cmake -S src -B "$1" --toolchain "$work"/src/smartest/*/toolchain.cmake
  build "$1"
  for tree in b "$1"; do arm-none-eabi-objcopy -O binary "$tree/bare" "$tree/bare.bin"; done
  cmp b/bare.bin "$1/bare.bin"
}

scope arm-none-eabi-gcc -DSMARTEST_FUNCTION_sort=no-ivopts
scope clang -DSMARTEST_PASSES=Oz,f.gvn -DCMAKE_C_COMPILER_TARGET=thumbv7m-none-eabi \
  -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
