#include <algorithm>
#include <array>
#include <map>

#include "binary/binary_image.h"
#include "binary/debug_info.h"
#include "report/size_comparison.h"
#include "support/error.h"

namespace smartest {
namespace {

// "src/a.c" for CMake's "CMakeFiles/app.dir/src/a.c.obj", "a.c" for "libx.a(a.c.o)", "libc.a" for a
// member of a prebuilt library, and nothing for what LTO or the linker made.
std::string get_source_name(const std::string& object) {
  const auto [path, member] = split_archive_member(object);
  const std::string source = fs::path(member.empty() ? path : member).replace_extension();
  const fs::path extension = fs::path(source).extension();
  if (std::ranges::contains(
          std::to_array<std::string_view>({".c", ".cc", ".cpp", ".cxx", ".c++", ".s", ".asm"}),
          to_lower(extension.string()))) {
    const std::size_t directory = source.find(".dir/");
    return directory == source.npos ? source : replace_all(source.substr(directory + 5), "__/", "");
  }
  const bool is_prebuilt =
      !member.empty() || (extension.empty() && path.ends_with(".o") && !path.contains("lto-llvm"));
  return is_prebuilt ? fs::path(path).filename() : "";
}

Inventory read_image_inventory(const fs::path& path) {
  const BinaryImage image(path);
  if (image.elf.bitcode) {
    throw Error("{} is an LTO object, which has no machine code yet. Compare linked images.",
                path.string());
  }
  const DebugInfo debug_info(path);
  // By name, and by the source's base name where the symbol is local, as measure() gives them.
  std::map<std::pair<std::string, std::string>, std::uint64_t> addresses;
  for (const ElfFile::Symbol& symbol : image.elf.symbols) {
    if (image.elf.relocatable || symbol.section == 0 || symbol.type == STT_TLS || symbol.size == 0)
      continue;
    const std::string name = fold_clones(symbol.name);
    addresses.try_emplace({name, fs::path(symbol.file).filename()}, symbol.address);
    if (!symbol.local()) addresses[{name, ""}] = symbol.address;
  }
  Inventory inventory;
  for (const SymbolSize& symbol : measure_symbols(image.elf)) {
    std::string file;
    if (const auto found = addresses.find({symbol.name, symbol.file}); found != addresses.end()) {
      const InputSection* const input = image.find_input_section(found->second);
      const std::string linked = input == nullptr ? "" : get_source_name(input->file);
      file = linked.ends_with(".a") ? linked : debug_info.find_source_file(found->second);
      if (file.empty()) file = linked;
    }
    inventory.items.push_back({file, symbol.name, symbol.sizes});
  }
  return inventory;
}

}  // namespace

Inventory get_inventory(const Report& report) {
  Inventory inventory;
  Sizes rest = report.tuned;
  for (const Report::File& file : report.files) {
    for (const Report::Symbol& symbol : file.symbols) {
      if (symbol.after != Sizes{})
        inventory.items.push_back({file.name, symbol.name, symbol.after});
      rest = rest - symbol.after;
    }
  }
  if (rest != Sizes{}) inventory.items.push_back({"", "", rest});
  return inventory;
}

Inventory read_inventory(const fs::path& file) {
  const std::string contents = read_file(file);
  if (contents.starts_with(ELFMAG)) return read_image_inventory(file);
  if (starts_as_json_object(contents)) return get_inventory(read_report(file));
  throw Error(
      "{} is neither a report.json nor an ELF file. For a .bin or .hex, give the ELF file that it "
      "was made from; for a static library, its report.",
      file.string());
}

}  // namespace smartest
