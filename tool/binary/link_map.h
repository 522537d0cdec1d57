#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/text.h"

namespace smartest {

// Where the linker put one input section.
struct MapEntry {
  std::string output;
  std::string name;
  std::string file;  // "dir/a.o" or "dir/libx.a(a.o)".
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool unmatched = false;  // The map shows that no pattern of the script took it.
};

// The input sections, empty ones too, of a map in the format of GNU ld, gold or lld.
std::vector<MapEntry> read_link_map(std::string_view text);

// {"dir/libx.a", "a.o"} for "dir/libx.a(a.o)"; the member is empty for a plain object.
std::pair<std::string, std::string> split_archive_member(const std::string& file);

bool is_gold_map(std::string_view text);

struct MapRegion {
  std::string name;
  std::uint64_t origin = 0;
  std::uint64_t length = 0;
};
std::vector<MapRegion> read_memory_regions(std::string_view text);  // Only GNU ld lists them.

// The smallest of `regions` that contains `address`, since regions may overlap; or null.
const MapRegion* find_region(const std::vector<MapRegion>& regions, std::uint64_t address);

// The archive members that GNU ld took, even those that LTO then absorbed. lld does not say.
std::vector<std::string> read_extracted_members(std::string_view text);

}  // namespace smartest
