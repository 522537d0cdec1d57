#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "binary/elf_file.h"
#include "binary/link_map.h"

namespace smartest {

// Whether a section is named as one of `families`, or as one of them followed by ".something".
bool is_in_section_family(std::string_view name, std::initializer_list<std::string_view> families);

// Which memories each byte of a section takes.
struct MemoryPlacement {
  bool flash = false;
  bool ram = false;
};
std::vector<MemoryPlacement> get_memory_placements(const ElfFile& file);  // One for each section.

// Whether an image is started by an operating system, and not by a chip's reset.
bool is_hosted(const ElfFile& file);

// The bytes that firmware takes as it is flashed: in each memory region, from the first loaded byte
// to the last. Where no region is known, a gap of 256 KiB or more is taken to part two memories.
// For an object or a hosted program, just the loaded bytes.
std::int64_t get_flashed_size(const ElfFile& file, const std::vector<MapRegion>& regions = {});

// The part of an unwind table that describes one function.
struct UnwindEntry {
  std::uint32_t table = 0;  // The section that holds the entry.
  std::uint64_t size = 0;
  std::uint32_t section = 0;  // The function's section in an object; 0 in an image.
  std::uint64_t address = 0;
  bool can_unwind = true;
};
std::vector<UnwindEntry> read_unwind_entries(const ElfFile& file);

// The low `bits` of a number, as a signed number.
constexpr std::int64_t sign_extend(std::uint64_t number, unsigned bits) {
  return static_cast<std::int64_t>(number << (64 - bits)) >> (64 - bits);
}

}  // namespace smartest
