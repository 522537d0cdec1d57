#!/bin/bash
# Paths are compared by component: the checkout is below label=linux, and the names of the include
# and script directories start with the build directory's.
# shellcheck source=tests/e2e/ledger.bash
. "$(dirname "$0")/../ledger.bash"

mkdir -p label=linux/{build_support,build=scripts}
mv src label=linux
cd label=linux || exit
mv src/*.h build_support
ld --verbose -pie | sed -n '/^=====/,/^=====/{/^=====/!p}' >build=scripts/host.ld
cat >>src/CMakeLists.txt <<'END'
target_include_directories(sums PUBLIC ${SUPPORT_DIR})
target_link_options(ledger PRIVATE -T${SCRIPT_DIR}/host.ld)
END
optimize ledger
configure build -DSUPPORT_DIR:PATH="$PWD/build_support" -DSCRIPT_DIR:PATH="$PWD/build=scripts"
tune build --budget 3
assert_report build ledger '.tuned.flash < .baseline.flash'
build build smartest-verify
