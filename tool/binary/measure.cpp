#include "binary/measure.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "binary/elf_file.h"
#include "binary/fingerprint.h"
#include "binary/sections.h"

namespace smartest {
namespace {

// Attributes every byte of a file to one symbol, or to the entry with the empty name.
class SizeAccumulator {
 public:
  explicit SizeAccumulator(const ElfFile& file)
      : file_(file), placements_(get_memory_placements(file)) {
    for (const ElfFile::Section& section : file.sections)
      unattributed_bytes_.push_back(section.size);
    attribute_symbols();
    attribute_unwind_entries();
    for (std::uint32_t i = 0; i < unattributed_bytes_.size(); ++i) {
      attribute_bytes(find_owner_by_section_name(file.sections[i].name), i, unattributed_bytes_[i]);
    }
    if (file.relocatable) record_uses();
  }

  std::vector<SymbolSize> get_symbol_sizes() const {
    std::vector<SymbolSize> all;
    for (const auto& [key, symbol_size] : symbol_sizes_) {
      if (symbol_size.sizes != Sizes{}) all.push_back(symbol_size);
    }
    return all;
  }

 private:
  SymbolSize& get_symbol_size(const ElfFile::Symbol& symbol) {
    const std::string name = fold_clones(symbol.name);
    // The clones of a global function are local.
    const bool has_file = !file_.relocatable && !symbol.file.empty() && !globals_.contains(name);
    const std::string source = has_file ? fs::path(symbol.file).filename().string() : "";
    const SymbolSize initial{name, {}, symbol.function(), source};
    return symbol_sizes_.try_emplace({name, source}, initial).first->second;
  }

  void attribute_bytes(SymbolSize& symbol_size, std::uint32_t section, std::uint64_t bytes) {
    bytes = std::min(bytes, unattributed_bytes_[section]);
    unattributed_bytes_[section] -= bytes;
    if (placements_[section].flash) symbol_size.sizes.flash += static_cast<std::int64_t>(bytes);
    if (placements_[section].ram) symbol_size.sizes.ram += static_cast<std::int64_t>(bytes);
  }

  // By address; among aliases, strong and global names come first.
  std::vector<const ElfFile::Symbol*> collect_sized_symbols() {
    std::vector<const ElfFile::Symbol*> sized;
    for (const auto& symbol : file_.symbols.empty() ? file_.dynamic_symbols : file_.symbols) {
      if (!symbol.defined || symbol.size == 0 || !symbol.is_source_symbol()) continue;
      if (!symbol.local()) globals_.insert(symbol.name);
      sized.push_back(&symbol);
    }
    std::ranges::sort(sized, {}, [](const ElfFile::Symbol* symbol) {
      return std::tuple(symbol->section, symbol->address, symbol->weak(), symbol->local(),
                        symbol->name);
    });
    return sized;
  }

  void attribute_symbols() {
    std::vector<std::uint64_t> attributed_end(file_.sections.size());
    for (const ElfFile::Symbol* symbol : collect_sized_symbols()) {
      if (symbol->common)
        get_symbol_size(*symbol).sizes.ram += static_cast<std::int64_t>(symbol->size);
      const std::uint64_t start = std::max(symbol->address, attributed_end[symbol->section]);
      const std::uint64_t end = symbol->address + symbol->size;
      if (symbol->section == 0 || end <= start) continue;
      attributed_end[symbol->section] = end;
      SymbolSize& symbol_size = get_symbol_size(*symbol);
      attribute_bytes(symbol_size, symbol->section, end - start);
      const auto [owner, is_first] = owners_.emplace(symbol->section, &symbol_size);
      if (!is_first && owner->second != &symbol_size) owner->second = nullptr;
      if (symbol->function()) {
        functions_[{file_.relocatable ? symbol->section : 0, symbol->address}] = &symbol_size;
      }
    }
  }

  void attribute_unwind_entries() {
    for (const UnwindEntry& entry : read_unwind_entries(file_)) {
      const auto function = functions_.find({entry.section, entry.address});
      if (function != functions_.end()) attribute_bytes(*function->second, entry.table, entry.size);
    }
  }

  // The link keeps a section or drops it whole, so only symbols with one of their own matter.
  void record_uses() {
    for (const auto& [section, owner] : owners_) {
      if (owner == nullptr) continue;
      std::set<std::string> names(owner->uses.begin(), owner->uses.end());
      for (const ElfFile::Relocation& relocation : file_.sections[section].relocations) {
        const auto used = owners_.find(file_.symbols[relocation.symbol].section);
        if (used != owners_.end() && used->second != nullptr && used->second != owner)
          names.insert(used->second->name);
      }
      owner->uses.assign(names.begin(), names.end());
    }
  }

  // Compilers name the sections of a function's jump tables, strings and handlers after it.
  SymbolSize& find_owner_by_section_name(std::string_view section) {
    if (file_.relocatable && section.starts_with('.')) {
      for (const std::string& part : split(section, ".")) {
        const auto symbol_size = symbol_sizes_.find({part, ""});
        if (symbol_size != symbol_sizes_.end() && !section.starts_with("." + part))
          return symbol_size->second;
      }
    }
    return symbol_sizes_[{}];
  }

  const ElfFile& file_;
  std::vector<MemoryPlacement> placements_;
  std::vector<std::uint64_t> unattributed_bytes_;
  std::set<std::string_view> globals_;
  std::map<std::uint32_t, SymbolSize*> owners_;  // Of sections; null if there are several.
  std::map<std::pair<std::string, std::string>, SymbolSize> symbol_sizes_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, SymbolSize*> functions_;
};

std::vector<std::string> collect_undefined_symbols(const ElfFile& file) {
  std::set<std::string> names;
  for (const auto& symbol : file.relocatable ? file.symbols : file.dynamic_symbols) {
    if (!symbol.defined && !symbol.name.empty()) names.emplace(symbol.name);
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::vector<SymbolSize> measure_symbols(const ElfFile& file) {
  return SizeAccumulator(file).get_symbol_sizes();
}

Measurement measure(const fs::path& file, const fs::path& map) {
  const ElfFile elf(file);
  if (elf.bitcode) return {.bitcode = true};
  Measurement measurement{.fingerprint = compute_fingerprint(elf),
                          .symbols = measure_symbols(elf),
                          .undefined = collect_undefined_symbols(elf)};
  for (const SymbolSize& symbol : measurement.symbols) {
    measurement.sizes.flash += symbol.sizes.flash;
    measurement.sizes.ram += symbol.sizes.ram;
  }
  measurement.flashed =
      get_flashed_size(elf, read_memory_regions(map.empty() ? "" : read_file(map)));
  return measurement;
}

// No name in C or C++ holds a dot, so whatever follows one is the compiler's. Clang alone calls a
// function's static variable "function.variable", which is not a clone.
std::string fold_clones(std::string_view symbol) {
  static const std::vector<std::string> kinds = {
      "isra",        "constprop", "part",  "cold",    "lto_priv", "localalias", "llvm",
      "specialized", "__uniq",    "clone", "argprom", "argelim",  "__part"};
  for (auto dot = symbol.find('.', 1); dot != symbol.npos; dot = symbol.find('.', dot + 1)) {
    const std::string_view rest = symbol.substr(dot + 1);
    const std::string_view suffix = rest.substr(0, rest.find('.'));
    if (suffix.find_first_not_of("0123456789") == suffix.npos ||
        std::ranges::contains(kinds, suffix)) {
      return std::string(symbol.substr(0, dot));
    }
  }
  return std::string(symbol);
}

}  // namespace smartest
