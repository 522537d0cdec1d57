#include "binary/fingerprint.h"

#include <algorithm>

namespace smartest {
namespace {

void hash_properties(Hasher& hasher, const ElfFile::Symbol& symbol) {
  hasher.add(symbol.name).add(symbol.address).add(symbol.size);
  hasher.add(symbol.type).add(symbol.binding).add(symbol.other).add(symbol.defined);
}

Digest compute_image_fingerprint(const ElfFile& file) {
  Hasher hasher;
  hasher.add(file.machine).add(file.entry);
  for (const ElfFile::Section& section : file.sections) {
    if (!section.allocated() || section.size == 0) continue;
    hasher.add(section.address).add(section.size);
    if (!section.loaded) continue;
    hasher.add(section.load_address);
    // Dynamic symbols hold section numbers, which sections that are not loaded can shift.
    if (section.type != SHT_DYNSYM && !section.name.ends_with("build-id") &&
        !section.name.ends_with("build_id")) {
      hasher.add(section.bytes);
    }
  }
  for (const ElfFile::Symbol& symbol : file.dynamic_symbols) hash_properties(hasher, symbol);
  return hasher.digest();
}

// Sections are known by their rank among the allocated ones, which debug information leaves alone,
// and local symbols by their address.
class ObjectFingerprint {
 public:
  explicit ObjectFingerprint(const ElfFile& file) : file_(file), ranks_(file.sections.size()) {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < ranks_.size(); ++i) {
      if (file.sections[i].allocated()) ranks_[i] = ++count;
    }
    hasher_.add(file.machine).add(file.machine_flags);
    for (const ElfFile::Section& section : file.sections) add_section(section);
    add_global_symbols();
  }

  Digest digest() const { return hasher_.digest(); }

 private:
  void add_section(const ElfFile::Section& section) {
    if (section.name == ".llvm_addrsig") hasher_.add(section.name);  // It allows safe folding.
    if (!section.allocated()) return;
    hasher_.add(section.name).add(section.group).add(section.type).add(section.flags);
    hasher_.add(section.size).add(section.alignment).add(section.entry_size);
    hasher_.add(ranks_[section.link]).add(section.bytes).add(section.relocations.size());
    for (const ElfFile::Relocation& relocation : section.relocations) {
      const ElfFile::Symbol& target = file_.symbols[relocation.symbol];
      const std::int64_t addend = relocation.addend.value_or(0);
      hasher_.add(relocation.offset).add(relocation.type);
      if (target.local()) {
        hasher_.add(ranks_[target.section]).add(target.address + addend);
      } else {
        hasher_.add(target.name).add(addend);
      }
    }
  }

  void add_global_symbols() {
    std::vector<const ElfFile::Symbol*> globals;
    for (const ElfFile::Symbol& symbol : file_.symbols) {
      const bool in_debug_information = symbol.section != 0 && ranks_[symbol.section] == 0;
      if (!symbol.local() && !in_debug_information) globals.push_back(&symbol);
    }
    std::ranges::sort(globals, {}, &ElfFile::Symbol::name);
    for (const ElfFile::Symbol* symbol : globals) {
      hash_properties(hasher_, *symbol);
      hasher_.add(ranks_[symbol->section]).add(symbol->common);
    }
  }

  const ElfFile& file_;
  std::vector<std::uint64_t> ranks_;
  Hasher hasher_;
};

}  // namespace

Digest compute_fingerprint(const ElfFile& file) {
  return file.relocatable ? ObjectFingerprint(file).digest() : compute_image_fingerprint(file);
}

}  // namespace smartest
