#include "binary/prebuilt_symbols.h"

#include "support/error.h"

namespace smartest {
namespace {

void add_global_symbols(const ElfFile& object, PrebuiltSymbols& symbols) {
  for (const ElfFile::Symbol& symbol : object.symbols) {
    if (symbol.local()) continue;
    if (symbol.defined) {
      symbols.defined.emplace(symbol.name);
    } else if (symbol.weak()) {
      symbols.weakly_referenced.emplace(symbol.name);
    }
  }
}

// `members` has the empty name for a plain object.
void read_library(const fs::path& path, const std::map<std::string, PrebuiltSymbols*>& members) {
  try {
    if (members.contains("")) {
      add_global_symbols(ElfFile(path), *members.at(""));
      return;
    }
    for (auto& [name, contents] : read_archive_members(path)) {
      if (members.contains(name))
        add_global_symbols(ElfFile(path, std::move(contents)), *members.at(name));
    }
  } catch (const Error&) {
    return;  // The references of an unreadable library count as strong.
  }
}

}  // namespace

std::map<std::string, PrebuiltSymbols> read_prebuilt_symbols(const BinaryImage& image,
                                                             const fs::path& link_directory) {
  std::map<std::string, PrebuiltSymbols> files;
  std::map<std::string, std::map<std::string, PrebuiltSymbols*>> libraries;
  for (const InputSection& input : image.inputs) {
    if (!input.is_prebuilt()) continue;
    const auto [library, member] = split_archive_member(input.file);
    libraries[library][member] = &files[input.file];
  }
  for (const auto& [library, members] : libraries) read_library(link_directory / library, members);
  return files;
}

}  // namespace smartest
