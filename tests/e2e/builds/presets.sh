#!/bin/bash
# A preset, ccache, response files, and a path with $, brackets and accents.
. "$(dirname "$0")/../rebuild.sh"

name="été \$5 (new)"
use_assorted "$name"
cat >"$name/CMakePresets.json" <<'END'
{"version": 3, "configurePresets": [{"name": "small", "binaryDir": "${sourceDir}/../b",
  "cacheVariables": {"CMAKE_BUILD_TYPE": "Release", "CMAKE_C_FLAGS_RELEASE": "-Os",
    "CMAKE_C_COMPILER": "clang", "CMAKE_C_COMPILER_LAUNCHER": "ccache",
    "CMAKE_NINJA_FORCE_RESPONSE_FILE": "ON"}}]}
END
export CCACHE_DIR=$work/ccache
run cmake -S "$name" --preset small
build b
compiles() { ccache --print-stats | grep -E '^(cache_miss|.*_cache_hit)\s'; }
before=$(compiles)
build b smartest
[ "$(compiles)" = "$before" ] || fail "candidates went through ccache"
tuned b app
reproduces b app
