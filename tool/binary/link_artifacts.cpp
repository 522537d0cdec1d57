#include <algorithm>
#include <charconv>
#include <map>

#include "binary/elf_file.h"
#include "binary/link_artifacts.h"
#include "binary/link_map.h"

namespace smartest {
namespace {

// A script's ASSERT may say anything, and mostly fails because of the overflow, as do overlapping
// sections. So it is the errors that no smaller image would fix that are listed.
bool is_unrelated_error(const std::string& line) {
  // With --noinhibit-exec, lld calls these warnings.
  static const std::vector<std::string> always = {
      "*undefined reference*", "*undefined *symbol*", "*duplicate symbol*", "*multiple definition*",
      "*discarded section*",   "*out of range*",      "*truncated to fit*"};
  static const std::vector<std::string> unless_warning = {
      "*cannot find*", "*cannot open*",       "*unable to find*", "*syntax error*",
      "*recognized*",  "*unknown *",          "*incompatible*",   "*failed to merge*",
      "*fatal error*", "*internal compiler*", "*No space left*",  "*terminated with signal*"};
  return matches_any_glob(always, line) ||
         (!line.contains("warning:") && matches_any_glob(unless_warning, line));
}

Overflow sum_overflows(const std::map<std::string, std::int64_t>& excess, bool other_errors) {
  std::vector<std::string> regions;
  std::int64_t total = 0;
  for (const auto& [region, bytes] : excess) {
    regions.push_back(region);
    total += bytes;
  }
  return {total, join(regions, ", "), other_errors};
}

}  // namespace

// GNU ld:  region `FLASH' overflowed by 12 bytes
// lld:     section '.text' will not fit in region 'FLASH': overflowed by 12 bytes
Overflow read_overflow(std::string_view linker_output) {
  constexpr std::string_view kRegion = "region ", kAmount = " overflowed by ";
  bool other_errors = false;
  std::map<std::string, std::int64_t> excess;

  for (const std::string& line : split(linker_output, "\r\n")) {
    other_errors |= is_unrelated_error(line);

    const std::size_t amount = line.find(kAmount);
    const std::size_t region = line.rfind(kRegion, amount);
    if (amount == line.npos || region == line.npos) continue;
    const std::vector<std::string> name = split(line.substr(region + kRegion.size()), "`': ");
    std::int64_t bytes = 0;
    std::from_chars(line.data() + amount + kAmount.size(), line.data() + line.size(), bytes);
    // lld repeats itself for each further section, with a growing figure.
    excess[name.front()] = std::max(excess[name.front()], bytes);
  }
  return sum_overflows(excess, other_errors);
}

Overflow read_overflow_from_map(const fs::path& image, const fs::path& map) {
  const ElfFile file(image);
  std::map<std::uint64_t, std::uint64_t> loaded;  // From start to end.
  for (const ElfFile::Section& section : file.sections) {
    if (section.loaded) loaded[section.load_address] = section.load_address + section.size;
  }
  std::map<std::string, std::int64_t> excess;
  const std::vector<MapRegion> regions = read_memory_regions(read_file(map));
  for (const MapRegion& region : regions) {
    const std::uint64_t limit = region.origin + region.length;
    const auto starts_region = [&](std::uint64_t address) {
      return std::ranges::find(regions, address, &MapRegion::origin) != regions.end();
    };
    constexpr std::uint64_t kMaxPadding = 16;
    std::uint64_t used = region.origin;
    for (auto next = loaded.lower_bound(used); next != loaded.end(); ++next) {
      const auto [start, end] = *next;
      if (start >= limit && (start > used + kMaxPadding || starts_region(start))) break;
      used = end;
    }
    if (used > limit) excess[region.name] = static_cast<std::int64_t>(used - limit);
  }
  return sum_overflows(excess, false);
}

Arguments get_artifact_link_flags(std::string_view compiler_family, bool lto, const fs::path& map,
                                  bool gold) {
  Arguments flags = {"-Xlinker", "-Map=" + map.string()};
  if (!gold) flags.emplace_back("-Wl,--emit-relocs");
  if (gold && lto) {  // Keeps the objects that LTO makes.
    flags.emplace_back(compiler_family == "gcc" ? "-save-temps" : "-Wl,-plugin-opt=save-temps");
  }
  return flags;
}

}  // namespace smartest
