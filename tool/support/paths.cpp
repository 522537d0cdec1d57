#include "support/paths.h"

#include <climits>

namespace smartest {
namespace {

// Characters that delimit a path in shell text, a CMake list or an option's value.
constexpr std::string_view kPathDelimiters = " \t\r\n\"'`\\;:,=()[]{}&|<>";

// True after a delimiter, and after an option such as -I or the @ of a response file.
bool is_path_start(std::string_view text, std::size_t offset) {
  const std::string_view preceding = text.substr(0, offset);
  const std::string_view prefix = preceding.substr(preceding.find_last_of(kPathDelimiters) + 1);
  return prefix.empty() || prefix == "@" || (prefix.starts_with('-') && !prefix.contains('/'));
}

// A delimiter may also be a part of a file name, as in "/a/build=debug" or "/a/build old". The
// longer name takes precedence if it exists.
bool is_path_end(std::string_view text, std::size_t start, std::size_t end, PathMatch match) {
  if (end == text.size()) return true;
  if (text[end] == '/') return match == PathMatch::kWithChildren;
  if (!kPathDelimiters.contains(text[end])) return false;
  for (std::size_t next = end + 1; next <= text.size() && next - end <= NAME_MAX; ++next) {
    const char character = next < text.size() ? text[next] : '/';
    if (character != '/' && !kPathDelimiters.contains(character)) continue;
    std::error_code not_found;
    if (fs::exists(text.substr(start, next - start), not_found)) return false;
    if (character == '/') break;
  }
  return true;
}

std::size_t find_path(std::string_view text, std::string_view path, PathMatch match,
                      std::size_t offset) {
  if (path.empty()) return std::string_view::npos;
  for (; (offset = text.find(path, offset)) != std::string_view::npos; ++offset) {
    if (is_path_start(text, offset) && is_path_end(text, offset, offset + path.size(), match))
      break;
  }
  return offset;
}

}  // namespace

bool contains_path(std::string_view text, const fs::path& path, PathMatch match) {
  return find_path(text, path.native(), match, 0) != std::string_view::npos;
}

std::string replace_path(std::string text, const fs::path& path, std::string_view replacement,
                         PathMatch match) {
  for (std::size_t offset = 0;
       (offset = find_path(text, path.native(), match, offset)) != std::string::npos;
       offset += replacement.size())
    text.replace(offset, path.native().size(), replacement);
  return text;
}

}  // namespace smartest
