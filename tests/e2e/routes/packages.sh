#!/bin/bash
# The tarball and the Debian package, unpacked anywhere, serve a 32-bit cross build.
. "$(dirname "$0")/../rebuild.sh"

copy_project tests/projects/bare
run cpack --config "$SMARTEST_PREFIX/../CPackConfig.cmake" -B "$work/packages"
mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components=1
dpkg-deb -x packages/*.deb deb
dpkg-deb -f packages/*.deb Depends | grep -q 'ninja-build.*libsqlite3'

# The compiler's C++ runtime is newer than any that the package could depend on. So no program may
# load one, except through libclang, and all must work with the system's library directory first.
system_libraries=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
for program in deb/usr/bin/* deb/usr/libexec/smartest/*; do
  run readelf --dynamic --version-info "$program"
  if grep -E 'libstdc\+\+|libgcc_s|libdlib|GLIBCXX_|CXXABI_' log; then
    fail "$program needs a shared C++ runtime"
  fi
  LD_LIBRARY_PATH=$system_libraries run ldd -r "$program"
  if grep -E 'not found|undefined symbol' log; then fail "$program does not load"; fi
done
export LD_LIBRARY_PATH=$system_libraries
run deb/usr/bin/smartest features src/work.c
assert_output work.c

export CC=arm-none-eabi-gcc CXX=arm-none-eabi-g++ PATH=${PATH#*:}
for prefix in tarball deb/usr; do
  rm -rf b src/smartest
  run cmake -S src -B b "${bare_metal[@]}" -DCMAKE_SYSTEM_PROCESSOR=arm -DSMARTEST_BUDGET=5 \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$work/$prefix"
  tuned b bare
done
