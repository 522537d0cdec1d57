#pragma once

#include <string>
#include <string_view>

namespace smartest {

// Removes a byte-order mark from `bytes`, and converts from UTF-16 if the mark says so.
// Input without a mark is returned unchanged.
std::string decode_to_utf8(std::string_view bytes);

}  // namespace smartest
