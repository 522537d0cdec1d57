#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace smartest {

// A command line, or a run of flags within one.
using Arguments = std::vector<std::string>;

// Empty pieces are dropped.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& words, std::string_view separator = " ");
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

// As in a shell's `case`: `*` also matches `/`.
bool matches_glob(const std::string& glob, const std::string& text);
bool matches_any_glob(const std::vector<std::string>& globs, const std::string& text);

// Splits as sh would, with no expansion. Operators such as && must stand between spaces.
std::vector<std::string> shell_split(std::string_view line);
std::string shell_join(const std::vector<std::string>& words);

// " Did you mean 'x'?", or nothing when no name is close.
std::string suggest_name(std::string_view typed, const std::vector<std::string>& names);

// A C++ symbol as it is written in source; any other name unchanged.
std::string demangle(const std::string& symbol);

// 12345 as "12,345".
std::string format_with_commas(std::int64_t number);

}  // namespace smartest
