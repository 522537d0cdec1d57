#pragma once

#include <string>

#include "support/text.h"

namespace smartest {

// A command's flags, each as one word in one spelling, so that they can be compared:
//   --param x=1                         --param=x=1
//   -mllvm --x, -Wl,-plugin-opt=-x      -mllvm=-x
//   -Wl,-x,--y, -Xlinker --y            -Wl,-x and -Wl,--y
//   -Xclang -fx                         -fx
//   -D x, -Wp,-Dx                       -Dx
// Of several -O levels only the last, which is the one in force, is kept.
Arguments normalize_flags(const Arguments& flags);

// What a setting decides. It is the same for -fx, -fno-x and -fx=1, for -Dx=1 and -Ux, and for
// all -O levels.
std::string get_flag_key(const std::string& setting);

}  // namespace smartest
