#include "binary/input_relocations.h"

#include <algorithm>
#include <map>

namespace smartest {
namespace {

class RelocationImporter {
 public:
  explicit RelocationImporter(ElfFile& image) : image_(image) {
    for (std::uint32_t i = 0; i < image.sections.size(); ++i) {
      if (image.sections[i].allocated()) outputs_[image.sections[i].name] = i;
    }
    for (std::uint32_t i = 0; i < image.symbols.size(); ++i) {
      const ElfFile::Symbol& symbol = image.symbols[i];
      if (!symbol.is_source_symbol()) continue;
      // The link makes hidden symbols local. Global ones come later, and so win.
      index_by_name_[symbol.name.substr(0, symbol.name.find('@'))] = i;
      if (symbol.local()) locals_[{symbol.name, symbol.address}] = i;
    }
  }

  void import_object(const ElfFile& object, const std::vector<const MapEntry*>& entries) {
    std::multimap<std::string_view, const MapEntry*> unmatched;
    for (const MapEntry* entry : entries) unmatched.emplace(entry->name, entry);
    std::vector<const MapEntry*> map_entries(object.sections.size());
    for (std::size_t i = 0; i < map_entries.size(); ++i) {
      const auto found = unmatched.lower_bound(object.sections[i].name);
      if (found == unmatched.end() || found->first != object.sections[i].name) continue;
      if (outputs_.contains(found->second->output)) map_entries[i] = found->second;
      unmatched.erase(found);
    }
    std::map<std::uint32_t, std::uint32_t> translated;
    for (std::size_t i = 0; i < map_entries.size(); ++i) {
      if (map_entries[i] == nullptr) continue;
      ElfFile::Section& output = image_.sections[outputs_.at(map_entries[i]->output)];
      for (ElfFile::Relocation relocation : object.sections[i].relocations) {
        const ElfFile::Symbol& symbol = object.symbols[relocation.symbol];
        const auto [known, is_new] = translated.try_emplace(relocation.symbol);
        if (is_new) known->second = translate(symbol, map_entries[symbol.section]);
        relocation.symbol = known->second;
        relocation.offset += map_entries[i]->address - output.address;
        output.relocations.push_back(relocation);
      }
    }
  }

 private:
  // The image's symbol for one of an object; 0 for a merged constant, which no map locates.
  std::uint32_t translate(const ElfFile::Symbol& symbol, const MapEntry* map_entry) {
    if (!symbol.local()) {
      const auto found = index_by_name_.find(symbol.name);
      return found == index_by_name_.end() ? 0 : found->second;
    }
    if (map_entry == nullptr) return 0;
    const std::uint64_t address = map_entry->address + symbol.address;
    if (const auto found = locals_.find({symbol.name, address}); found != locals_.end()) {
      return found->second;
    }
    image_.symbols.push_back({.address = address,
                              .section = outputs_.at(map_entry->output),
                              .type = STT_SECTION,
                              .defined = true});
    return static_cast<std::uint32_t>(image_.symbols.size() - 1);
  }

  ElfFile& image_;
  std::map<std::string_view, std::uint32_t> outputs_;
  std::map<std::string_view, std::uint32_t> index_by_name_;
  std::map<std::pair<std::string_view, std::uint64_t>, std::uint32_t> locals_;
};

}  // namespace

void import_relocations(ElfFile& image, const std::vector<MapEntry>& entries,
                        const fs::path& directory) {
  // By file, and within an archive by member.
  std::map<std::string, std::map<std::string, std::vector<const MapEntry*>>> inputs;
  for (const MapEntry& entry : entries) {
    const auto [file, member] = split_archive_member(entry.file);
    inputs[file][member].push_back(&entry);
  }
  RelocationImporter importer(image);
  for (const auto& [file, members] : inputs) {
    const fs::path path = directory / file;
    if (members.contains("")) {
      importer.import_object(ElfFile(path), members.at(""));
      continue;
    }
    for (auto& [name, contents] : read_archive_members(path)) {
      const auto member_entries = members.find(name);
      if (member_entries != members.end())
        importer.import_object(ElfFile(path, std::move(contents)), member_entries->second);
    }
  }
  for (ElfFile::Section& section : image.sections) {
    std::ranges::stable_sort(section.relocations, {}, &ElfFile::Relocation::offset);
  }
}

}  // namespace smartest
