#include "binary/link_map.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace smartest {
namespace {

// Removes the first word of `line`, and leaves the spaces after it.
std::string_view take_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  const std::string_view word = line.substr(0, line.find(' '));
  line.remove_prefix(word.size());
  return word;
}

std::optional<std::uint64_t> parse_hexadecimal(std::string_view word) {
  if (word.starts_with("0x")) word.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number, 16);
  if (error != std::errc{} || end != word.end()) return std::nullopt;
  return number;
}

// Indentation alone is relied on, since the headings are translated:
//
//   .text           0x00000000      0x1c4
//    *(.text*)
//    .text.a_long_name
//                   0x00000040       0x18 dir/a.o
std::vector<MapEntry> read_gnu_map(const std::vector<std::string>& lines, bool shows_patterns) {
  std::vector<MapEntry> entries;
  MapEntry next;
  for (std::string_view line : lines) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == 0) {
      const std::string_view word = take_word(line);
      const bool is_section = trim(line).empty() || trim(line).starts_with("0x");
      next = {.output = is_section ? std::string(word) : "", .unmatched = shows_patterns};
      continue;
    }
    if (indent == 1) {
      const bool is_pattern = line.ends_with(')') && !line.contains(" 0x");
      if (is_pattern) next.unmatched = false;
      next.name = is_pattern || line[1] == '*' ? "" : take_word(line);
      if (trim(line).empty()) continue;
    }
    const std::string_view address = take_word(line);
    const std::string_view size = take_word(line);
    if (!next.name.empty() && !next.output.empty() && size.starts_with("0x")) {
      next.address = parse_hexadecimal(address).value_or(0);
      next.size = parse_hexadecimal(size).value_or(0);
      next.file = trim(line);
      entries.push_back(next);
    }
    next.name.clear();
  }
  return entries;
}

//   VMA  LMA  Size Align Out     In      Symbol
//    40   40    18     2 .text
//    40   40    18     2         dir/a.o:(.text.f)
std::vector<MapEntry> read_lld_map(const std::vector<std::string>& lines) {
  constexpr std::size_t kOutputIndent = 1, kInputIndent = 9;
  const bool has_load_address = lines.front().contains("LMA");
  std::vector<MapEntry> entries;
  std::string output;
  for (std::string_view line : lines) {
    const auto address = parse_hexadecimal(take_word(line));
    if (has_load_address) take_word(line);
    const auto size = parse_hexadecimal(take_word(line));
    take_word(line);
    if (!address || !size) continue;
    const std::size_t indent = line.find_first_not_of(' ');
    const std::size_t colon = line.rfind(":(");
    if (indent == kOutputIndent) output = trim(line);
    if (indent != kInputIndent || colon == line.npos || !line.ends_with(')')) continue;
    entries.push_back({output, std::string(line.substr(colon + 2, line.size() - colon - 3)),
                       std::string(line.substr(indent, colon - indent)), *address, *size});
  }
  return entries;
}

}  // namespace

std::pair<std::string, std::string> split_archive_member(const std::string& file) {
  const std::size_t open = file.rfind('(');
  if (!file.ends_with(')') || open == std::string::npos) return {file, ""};
  return {file.substr(0, open), file.substr(open + 1, file.size() - open - 2)};
}

bool is_gold_map(std::string_view text) {
  return text.contains("\n ** ");  // It marks so whatever it made itself.
}

std::vector<MapEntry> read_link_map(std::string_view text) {
  const std::vector<std::string> lines = split(text, "\r\n");
  const bool is_lld = !lines.empty() && trim(lines.front()).starts_with("VMA");
  return is_lld ? read_lld_map(lines) : read_gnu_map(lines, !is_gold_map(text));
}

// They are the rows of a name and two numbers that come before the row *default*.
std::vector<MapRegion> read_memory_regions(std::string_view text) {
  std::vector<MapRegion> regions;
  const std::size_t end = text.find("\n*default*");
  for (const std::string& row : split(text.substr(0, end == text.npos ? 0 : end), "\r\n")) {
    std::string_view line = row;
    const std::string name(take_word(line));
    const auto origin = parse_hexadecimal(take_word(line));
    const auto length = parse_hexadecimal(take_word(line));
    if (row[0] != ' ' && origin && length) regions.push_back({name, *origin, *length});
  }
  return regions;
}

const MapRegion* find_region(const std::vector<MapRegion>& regions, std::uint64_t address) {
  const MapRegion* smallest = nullptr;
  for (const MapRegion& region : regions) {
    if (address - region.origin < region.length && (!smallest || region.length < smallest->length))
      smallest = &region;
  }
  return smallest;
}

std::vector<std::string> read_extracted_members(std::string_view text) {
  std::vector<std::string> members;
  for (const std::string& line : split(text, "\r\n")) {
    const std::size_t end = line.find(')', line.find(".a("));
    if (line[0] != ' ' && end != line.npos) members.push_back(line.substr(0, end + 1));
  }
  return members;
}

}  // namespace smartest
