#include "binary/definition_index.h"

#include <algorithm>

#include "binary/sections.h"

#include "binary/measure.h"

namespace smartest {
namespace {

std::string_view get_base_name(std::string_view file) {
  return file.substr(file.rfind('/') + 1);
}

// "libx.a" for "dir/libx.a(a.o)"; empty for a plain object.
std::string_view get_archive_name(std::string_view file) {
  return file.ends_with(')') ? get_base_name(file.substr(0, file.rfind('('))) : "";
}

// A compiler extends .text or .data only with a few fixed words and, when told to give each its
// own section, the name of a symbol.
bool has_compiler_generated_suffix(const ElfFile::Section& section, const Names& symbol_stems) {
  static const std::vector<std::string> fixed_suffixes = {
      "startup", "exit", "hot", "unlikely", "split", "rel", "ro", "local", "data", "gcc_sw_table"};
  if (!section.group.empty() || (section.flags & SHF_MERGE) != 0 || section.name.contains("..")) {
    return true;
  }
  const std::vector<std::string> parts = split(section.name, ".");
  const auto first_variable_part = std::find_if(
      parts.begin() + 1, parts.end(),
      [](const std::string& part) { return !std::ranges::contains(fixed_suffixes, part); });
  return first_variable_part == parts.end() || symbol_stems.contains(*first_variable_part);
}

std::vector<bool> find_referenced_sections(const ElfFile& file) {
  std::vector<bool> used(file.sections.size());
  for (std::uint32_t i = 0; i < used.size(); ++i) {
    if (is_toolchain_section(file.sections[i].name)) continue;
    for (const ElfFile::Relocation& relocation : file.sections[i].relocations) {
      const std::uint32_t target = file.symbols[relocation.symbol].section;
      if (target != i) used[target] = true;
    }
  }
  return used;
}

}  // namespace

Content classify_section(std::string_view section) {
  if (is_in_section_family(section, {".text"})) return Content::code;
  if (is_in_section_family(section,
                           {".rodata", ".srodata", ".lrodata", ".data.rel.ro", ".progmem"})) {
    return Content::constants;
  }
  if (is_in_section_family(section, {".data", ".sdata", ".ldata", ".tdata"})) return Content::data;
  if (is_in_section_family(section, {".bss", ".sbss", ".lbss", ".tbss", "COMMON", ".scommon"})) {
    return Content::zeros;
  }
  return Content::other;
}

bool is_toolchain_section(std::string_view section) {
  return is_in_section_family(
             section, {".eh_frame",       ".eh_frame_hdr", ".sframe",       ".gcc_except_table",
                       ".ARM.exidx",      ".ARM.extab",    ".gnu.linkonce", ".note.gnu",
                       ".note.ABI-tag",   ".got",          ".igot",         ".plt",
                       ".iplt",           ".rel",          ".rela",         ".jcr",
                       ".tm_clone_table", ".trampolines",  ".glue_7",       ".glue_7t"}) ||
         section.ends_with("stub");
}

bool is_constructor_section(std::string_view section) {
  return is_in_section_family(section,
                              {".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors"});
}

bool is_personality_routine(std::string_view symbol) {
  return symbol.contains("_personality_") || symbol.starts_with("__aeabi_unwind_cpp_pr");
}

bool is_called_by_compilers(const std::string& name) {
  static const std::vector<std::string> globs = {"mem*",    "str*",      "stp*",
                                                 "wcslen",  "wmem*",     "bcmp",
                                                 "bzero",   "bcopy",     "rawmemchr",
                                                 "calloc",  "malloc",    "puts",
                                                 "putchar", "fput[cs]",  "fwrite",
                                                 "*printf", "sincos*",   "exp2*",
                                                 "ldexp*",  "sqrt*",     "floor*",
                                                 "ceil*",   "trunc*",    "round*",
                                                 "fabs*",   "__aeabi_*", "__*[sdt][if][234]"};
  return matches_any_glob(globs, name);
}

bool is_runtime_function(const std::string& name) {
  static const std::vector<std::string> globs = {"_[!Z]*",  "_Z[dn][alw]*",     "_ZS*",
                                                 "_ZNS*",   "_ZNKS*",           "_ZT?S*",
                                                 "_ZT?NS*", "_ZT?N10__cxxabi*", "free"};
  return is_called_by_compilers(name) || matches_any_glob(globs, name);
}

DefinitionIndex::DefinitionIndex(const std::vector<LinkArtifacts::Object>& objects) {
  for (const LinkArtifacts::Object& object : objects) {
    const ElfFile file(object.file);
    objects_by_base_name_.emplace(get_base_name(object.link_name), object.link_name);
    archives_.emplace(get_archive_name(object.link_name));
    read(file, object.link_name);
    find_custom_sections(file, object.command);
  }
}

void DefinitionIndex::read(const ElfFile& file, const std::string& link_name) {
  const bool written_in_c = std::ranges::any_of(file.symbols, [](const ElfFile::Symbol& symbol) {
    return symbol.type == STT_FILE && symbol.name.ends_with(".c");
  });
  const bool compiled = std::ranges::any_of(file.symbols, [](const ElfFile::Symbol& symbol) {
    return symbol.type == STT_FILE &&
           !matches_any_glob({"*.[sSo]", "*.sx", "*.asm", "*.obj"}, std::string(symbol.name));
  });
  if (!compiled) assembly_objects.insert(link_name);
  const std::vector<bool> used = find_referenced_sections(file);
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<std::string>> strong_names;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (symbol.weak() || !symbol.is_source_symbol()) continue;
    strong_names[{symbol.section, symbol.address}].push_back(fold_clones(symbol.name));
  }
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (!symbol.is_source_symbol()) continue;
    if (!symbol.defined) needed.emplace(symbol.name);
    const ElfFile::Section& section = file.sections[symbol.section];
    if (!section.allocated() && !symbol.common) continue;
    definitions[fold_clones(symbol.name)].push_back(
        {.object = link_name,
         .section = symbol.common ? "COMMON" : std::string(section.name),
         .alignment = section.alignment,
         .aliases = symbol.weak() ? strong_names[{symbol.section, symbol.address}]
                                  : std::vector<std::string>{},
         .global = !symbol.local(),
         .weak = symbol.weak(),
         .is_comdat = !section.group.empty(),
         .written_in_c = written_in_c,
         .at_end = symbol.size == 0 && !symbol.function() && symbol.address == section.size,
         .used = used[symbol.section]});
  }
}

void DefinitionIndex::find_custom_sections(const ElfFile& file, const Arguments& command) {
  const bool splits_code = command.empty() || std::ranges::contains(command, "-ffunction-sections");
  const bool splits_data = command.empty() || std::ranges::contains(command, "-fdata-sections");
  Names symbol_stems;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (!symbol.defined || !symbol.is_source_symbol()) continue;
    if (!(symbol.function() ? splits_code : splits_data)) continue;
    if (symbol.type == STT_OBJECT &&
        is_in_section_family(file.sections[symbol.section].name, {".text"})) {
      continue;
    }
    symbol_stems.emplace(symbol.name.substr(0, symbol.name.find('.')));
  }
  for (const ElfFile::Section& section : file.sections) {
    if (!section.allocated() || section.size == 0 || is_toolchain_section(section.name)) continue;
    const bool ordinary = classify_section(section.name) != Content::other;
    if (ordinary && has_compiler_generated_suffix(section, symbol_stems)) continue;
    custom_sections.emplace(section.name);
    if (section.executable()) custom_code_sections.emplace(section.name);
  }
}

const std::vector<DefinitionIndex::Definition>& DefinitionIndex::find_definitions(
    std::string_view name) const {
  static const std::vector<Definition> none;
  const auto found = definitions.find(name);
  return found == definitions.end() ? none : found->second;
}

std::string DefinitionIndex::find_object_name(const std::string& file) const {
  std::string best;
  std::ptrdiff_t longest = 0;
  const auto [first, last] = objects_by_base_name_.equal_range(std::string(get_base_name(file)));
  for (auto entry = first; entry != last; ++entry) {
    const std::string& name = entry->second;
    if (name == file) return name;
    const auto common = std::mismatch(name.rbegin(), name.rend(), file.rbegin(), file.rend());
    if (common.first - name.rbegin() <= longest) continue;
    longest = common.first - name.rbegin();
    best = name;
  }
  return best;
}

bool DefinitionIndex::is_outside_library(std::string_view file) const {
  const std::string_view archive = get_archive_name(file);
  return !archive.empty() && !archives_.contains(archive);
}

}  // namespace smartest
