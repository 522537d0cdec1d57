#pragma once

#include <string_view>

namespace smartest {

// Whether a failed compile or link printed an error about its input, which it would print again.
// False for a crash, a kill, a lack of memory or disk, an unreadable file, and for silence.
bool is_diagnosed_error(std::string_view output);

}  // namespace smartest
