#!/bin/bash
# A pass sequence replaces Clang's own, behind the user's launcher and through a response file.
. "$(dirname "$0")/../common.sh"

cat >a.c <<'END'
#include "a.h"
int sum(int* p, int n) { int s = 0; while (n--) s += p[n] * n; return s; }
const char* where(void) { return __FILE__; }
END
touch a.h
launch=(sh "$SMARTEST_PREFIX/share/smartest/cmake/launch.sh" env)
compile=(clang -Oz -Wall -Werror -fstack-usage)

run "${compile[@]}" -o plain.o -c a.c
run "${launch[@]}" "${compile[@]}" -DSMARTEST_PASSES=Oz -MD -MT a.o -MF a.d -o a.o -c a.c
cmp a.o plain.o
cmp a.su plain.su
grep -q 'a\.h' a.d

sequence=-DSMARTEST_PASSES=f.simplifycfg+hoist-common-insts+sink-common-insts,l.licm,c.inline,m.globaldce
echo "-g $sequence" >flags.rsp
run "${launch[@]}" "${compile[@]}" -g "$sequence" -o one.o -c a.c
run "${launch[@]}" "${compile[@]}" @flags.rsp -o two.o -c a.c
cmp one.o two.o
[ "$(readelf -x .text one.o)" != "$(readelf -x .text plain.o)" ]

assert_fails "tuned passes fail on a.c" "${launch[@]}" "${compile[@]}" -DSMARTEST_PASSES=f.x -o a.o -c a.c
[ "$(echo ./*.bc)" = "./*.bc" ]

# A mock of an LLVM whose opt has no size levels.
mkdir newer
printf '#!/bin/sh\nexec clang "$@"\n' >newer/clang
cat >newer/opt <<END
#!/bin/sh
case \$* in *'<O'[sz]'>'*) echo "no such level" >&2; exit 1 ;; esac
echo "\$*" >"$PWD/asked"
exec "$(dirname "$(readlink -f "$(command -v clang)")")/opt" "\$@"
END
chmod +x newer/*
run "${launch[@]}" newer/clang -Oz -DSMARTEST_PASSES=Oz,m.lto+Oz,m.default+O1 -o newer.o -c a.c
[ ! -s log ] || fail "the launcher said: $(cat log)"
grep -qF 'default<O2>,lto<O2>,default<O1>' asked
nm newer.o | grep -q 'T sum'
