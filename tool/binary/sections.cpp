// What a section costs. Its flags alone mislead: a vector table or .init_array in flash is marked
// writable, a function that is copied to RAM is not, and what only a dynamic loader writes is not
// the program's data. So an image's sections are classified by where they are loaded and where they
// run.

#include "binary/sections.h"

#include <algorithm>
#include <map>

namespace smartest {
namespace {

bool is_written_only_by_loader(std::string_view name) {
  return is_in_section_family(
      name, {".data.rel.ro", ".bss.rel.ro", ".relro_padding", ".got", ".igot", ".plt", ".dynamic",
             ".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors", ".jcr",
             ".tm_clone_table", ".eh_frame", ".gcc_except_table"});
}

bool is_in_special_avr_memory(const ElfFile& file, const ElfFile::Section& section) {
  return file.machine == EM_AVR &&
         is_in_section_family(section.name,
                              {".eeprom", ".fuse", ".lock", ".signature", ".user_signatures"});
}

// Most AVR cores cannot address flash as data, so their constants are copied to RAM.
bool keeps_constants_in_ram(const ElfFile& file) {
  constexpr unsigned kCoreMask = 0x7f, kTiny = 100, kXmega3 = 103;
  const unsigned core = file.machine_flags & kCoreMask;
  return file.machine == EM_AVR && core != kTiny && core != kXmega3;
}

bool is_known_to_be_in_ram(const ElfFile& file, const ElfFile::Section& section) {
  if (!section.allocated()) return false;
  if (!file.relocatable && section.loaded && section.load_address != section.address) return true;
  if (is_written_only_by_loader(section.name)) return false;
  if (section.type == SHT_NOBITS ||
      is_in_section_family(section.name, {".data", ".sdata", ".tdata"})) {
    return true;
  }
  return file.relocatable &&
         (section.writable() ||
          (keeps_constants_in_ram(file) && is_in_section_family(section.name, {".rodata"})));
}

// A section that runs where it is loaded is in RAM only if it lies with the other data.
bool is_adjacent_to_ram(const ElfFile& file, const ElfFile::Section& section) {
  constexpr std::uint64_t kMaxGap = 0x10000;
  constexpr std::uint64_t kMinMemoryDistance = 0x100000;
  const bool far_from_entry =
      file.dynamic_symbols.empty() && !section.contains(file.entry) &&
      std::max(section.address, file.entry) - std::min(section.address, file.entry) >=
          kMinMemoryDistance;
  const bool may_be_in_ram = section.executable() ? far_from_entry : section.writable();
  if (!may_be_in_ram || is_written_only_by_loader(section.name)) return false;
  return std::ranges::any_of(file.sections, [&](const ElfFile::Section& other) {
    return is_known_to_be_in_ram(file, other) &&
           section.address < other.address + other.size + kMaxGap &&
           other.address < section.address + section.size + kMaxGap;
  });
}

// Follows the relative pointer of `bits` bits at `offset` to the function that it names.
UnwindEntry read_unwind_entry(const ElfFile& file, std::uint32_t table, std::uint64_t offset,
                              unsigned bits) {
  const ElfFile::Section& section = file.sections[table];
  const std::int64_t stored = sign_extend(file.read_number(section, offset, 4), bits);
  if (!file.relocatable) return {.table = table, .address = section.address + offset + stored};
  auto next =
      std::ranges::lower_bound(section.relocations, offset, {}, &ElfFile::Relocation::offset);
  for (; next != section.relocations.end() && next->offset == offset; ++next) {
    const ElfFile::Relocation& relocation = *next;
    const ElfFile::Symbol& symbol = file.symbols[relocation.symbol];
    if (symbol.section == 0) continue;
    return {.table = table,
            .section = symbol.section,
            .address = symbol.address + relocation.addend.value_or(stored)};
  }
  return {.table = table};
}

void add_arm_index(const ElfFile& file, std::uint32_t table, std::vector<UnwindEntry>& entries) {
  constexpr std::uint64_t kCannotUnwind = 1;
  const ElfFile::Section& section = file.sections[table];
  for (std::uint64_t offset = 0; offset + 8 <= section.size; offset += 8) {
    UnwindEntry& entry = entries.emplace_back(read_unwind_entry(file, table, offset, 31));
    entry.size = 8;
    entry.can_unwind = file.read_number(section, offset + 4, 4) != kCannotUnwind;
  }
}

void add_frame_descriptions(const ElfFile& file, std::uint32_t table,
                            std::vector<UnwindEntry>& entries) {
  const ElfFile::Section& section = file.sections[table];
  for (std::uint64_t offset = 0; offset < section.size;) {
    const std::uint64_t size = 4 + file.read_number(section, offset, 4);
    if (size > section.size - offset) return;
    const bool describes_function = size > 8 && file.read_number(section, offset + 4, 4) != 0;
    if (describes_function)
      entries.emplace_back(read_unwind_entry(file, table, offset + 8, 32)).size = size;
    offset += size;
  }
}

}  // namespace

bool is_in_section_family(std::string_view name, std::initializer_list<std::string_view> families) {
  return std::ranges::any_of(families, [&](std::string_view family) {
    return name.starts_with(family) && (name.size() == family.size() || name[family.size()] == '.');
  });
}

std::vector<MemoryPlacement> get_memory_placements(const ElfFile& file) {
  std::vector<MemoryPlacement> all(file.sections.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const ElfFile::Section& section = file.sections[i];
    if (!section.allocated() || is_in_special_avr_memory(file, section)) continue;
    all[i].flash = section.loaded;
    all[i].ram = is_known_to_be_in_ram(file, section) ||
                 (!file.relocatable && is_adjacent_to_ram(file, section));
  }
  return all;
}

bool is_hosted(const ElfFile& file) {
  const auto names_system = [](const auto& section) { return section.name == ".note.ABI-tag"; };
  const auto starts_libc = [](const auto& symbol) { return symbol.name == "__libc_start_main"; };
  return !file.dynamic_symbols.empty() || std::ranges::any_of(file.sections, names_system) ||
         std::ranges::any_of(file.symbols, starts_libc);
}

std::int64_t get_flashed_size(const ElfFile& file, const std::vector<MapRegion>& regions) {
  constexpr std::uint64_t kMinMemoryGap = 0x40000;
  std::multimap<std::uint64_t, std::uint64_t> sizes;  // By load address.
  for (const ElfFile::Section& section : file.sections) {
    if (section.loaded && section.size != 0 && !is_in_special_avr_memory(file, section)) {
      sizes.emplace(section.load_address, section.size);
    }
  }
  const auto find_containing_region = [&](std::uint64_t address) {
    return std::ranges::find_if(
        regions, [&](const MapRegion& region) { return address - region.origin < region.length; });
  };
  const bool has_gaps = !file.relocatable && !is_hosted(file);
  std::uint64_t total = 0;
  std::uint64_t end = 0;
  for (const auto& [start, size] : sizes) {
    if (has_gaps && total != 0 && start > end) {
      const auto region = find_containing_region(start);
      const bool same_memory = region == find_containing_region(end - 1) &&
                               (region != regions.end() || start - end < kMinMemoryGap);
      if (same_memory) total += start - end;
    }
    total += size;
    end = std::max(end, start + size);
  }
  return static_cast<std::int64_t>(total);
}

std::vector<UnwindEntry> read_unwind_entries(const ElfFile& file) {
  std::vector<UnwindEntry> entries;
  for (std::uint32_t i = 0; i < file.sections.size(); ++i) {
    const ElfFile::Section& section = file.sections[i];
    if (!section.loaded) continue;
    if (file.machine == EM_ARM && section.type == SHT_ARM_EXIDX) add_arm_index(file, i, entries);
    if (section.name == ".eh_frame") add_frame_descriptions(file, i, entries);
  }
  return entries;
}

}  // namespace smartest
