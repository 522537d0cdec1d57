// Symbols that something outside the compiler's sight depends on.

#include <algorithm>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

using SymbolsByName = std::map<std::string_view, const ElfFile::Symbol*>;

// A global symbol hides a local one. An import loses its version, as in "puts@GLIBC_2.2.5".
SymbolsByName index_symbols(const std::vector<ElfFile::Symbol>& symbols) {
  SymbolsByName found;
  for (const ElfFile::Symbol& symbol : symbols) {
    if (symbol.is_source_symbol()) found[symbol.name.substr(0, symbol.name.find('@'))] = &symbol;
  }
  return found;
}

const std::vector<ElfFile::Symbol>& get_exported_symbols(const ElfFile& file) {
  return file.relocatable ? file.symbols : file.dynamic_symbols;
}

bool must_be_emitted(const DefinitionIndex::Definition& definition) {
  return definition.global && !definition.is_comdat;
}

// What replaces the project's definition of `symbol` in `image`; empty if nothing does.
// LTO makes the winning definition local, weak or not, so a default is also known by its aliases.
std::string_view describe_replacement(const BinaryImage& image, const ElfFile::Symbol& symbol,
                                      const std::vector<DefinitionIndex::Definition>& definitions) {
  if (!symbol.defined) return symbol.weak() ? "a null pointer" : "a shared library's version";
  if (symbol.section == 0) return "the linker script's default";
  const Symbol* const found = image.find_symbol(symbol.address);
  if (found == nullptr || symbol.type == STT_TLS ||
      !std::ranges::contains(found->names, fold_clones(symbol.name)))
    return "";
  if (found->input->from_library && !symbol.local()) return "a library's version";
  const bool has_strong_definition = std::ranges::any_of(
      definitions, [](const auto& definition) { return definition.global && !definition.weak; });
  if (!has_strong_definition) return "";
  if (symbol.weak()) return "a weak default";
  for (const DefinitionIndex::Definition& definition : definitions) {
    if (std::ranges::find_first_of(found->names, definition.aliases) != found->names.end()) {
      return "a weak default";
    }
  }
  return "";
}

// Whether the linker threw away a section of an object that it did link.
bool has_discarded_sections(const DefinitionIndex& definition_index, const BinaryImage& image) {
  return std::ranges::any_of(definition_index.definitions, [&](const auto& named_definitions) {
    const DefinitionIndex::Definition& definition = named_definitions.second.front();
    return must_be_emitted(definition) && !definition.at_end &&
           image.linked_objects.contains(definition.object) &&
           !is_in_section_family(definition.section, {".tdata", ".tbss"}) &&
           image.find_by_name(named_definitions.first).empty();
  });
}

}  // namespace

void check_entry_point(const Comparison& comparison) {
  const Symbol* const before = comparison.before.get_entry_symbol();
  if (before == nullptr || comparison.before.elf.entry == 0) return;
  // A shared library needs no entry point, and older linkers then name whatever comes first.
  if (comparison.before.is_library()) return;
  const Symbol* const after = comparison.after.get_entry_symbol();
  if (after != nullptr && std::ranges::contains(after->names, before->name())) return;
  comparison.add_loss_violation(
      Violation::Kind::entry_point,
      std::format("the entry point is no longer {}", demangle(before->name())), {before});
}

void check_exports(const Comparison& comparison) {
  const SymbolsByName after = index_symbols(get_exported_symbols(comparison.after.elf));
  for (const ElfFile::Symbol& symbol : get_exported_symbols(comparison.before.elf)) {
    const auto& definitions = comparison.definition_index.find_definitions(symbol.name);
    if (!symbol.defined || symbol.local() || std::ranges::none_of(definitions, must_be_emitted)) {
      continue;
    }
    const auto found = after.find(symbol.name);
    const bool kept = found != after.end() && found->second->defined && !found->second->local();
    if (kept && (symbol.weak() || !found->second->weak()) &&
        ELF64_ST_VISIBILITY(symbol.other) == ELF64_ST_VISIBILITY(found->second->other)) {
      continue;
    }
    const std::string name(symbol.name);
    comparison.violations.push_back(
        {Violation::Kind::lost_export,
         std::format("{} is no longer exported{}", demangle(name), kept ? " in the same way" : ""),
         {name},
         {definitions.front().object}});
  }
}

void check_replaced_definitions(const Comparison& comparison) {
  const SymbolsByName before = index_symbols(comparison.before.elf.symbols);
  Names referenced;
  for (const Reference& reference : comparison.after.references)
    referenced.insert(reference.symbol);
  for (const auto& [name, symbol] : index_symbols(comparison.after.elf.symbols)) {
    const auto& definitions = comparison.definition_index.find_definitions(name);
    const auto original = before.find(name);
    if (original == before.end() || std::ranges::none_of(definitions, must_be_emitted)) continue;
    // GNU ld lists names that only discarded code referenced.
    if (!symbol->defined && !referenced.contains(name)) continue;
    const std::string_view replacement =
        describe_replacement(comparison.after, *symbol, definitions);
    if (replacement.empty() ||
        !describe_replacement(comparison.before, *original->second, definitions).empty()) {
      continue;
    }
    Violation violation{Violation::Kind::replaced_definition,
                        std::format("{} replaced the project's definition of {}", replacement,
                                    demangle(std::string(name))),
                        {std::string(name)}};
    for (const auto& definition : definitions) violation.objects.push_back(definition.object);
    comparison.violations.push_back(std::move(violation));
  }
}

// A weak default satisfies the linker, so an archive member that overrides one is linked only for
// the sake of its other symbols. When optimisation removes the last use of those, the default
// stays; and after LTO nothing tells it from the real one. So the member must be seen to be linked.
void check_overriding_members(const Comparison& comparison) {
  std::map<std::string, std::vector<std::string>> sole_definitions;
  std::map<std::string, const Symbol*> overrides;
  for (const auto& [name, definitions] : comparison.definition_index.definitions) {
    for (const DefinitionIndex::Definition& definition : definitions) {
      if (!definition.global || definition.weak || !definition.object.ends_with(')')) continue;
      if (definitions.size() == 1) sole_definitions[definition.object].push_back(name);
      if (std::ranges::none_of(definitions, &DefinitionIndex::Definition::weak)) continue;
      for (const Symbol* symbol : comparison.before.find_by_name(name)) {
        if (symbol->input->object != definition.object || symbol->users.empty()) continue;
        overrides[definition.object] = symbol;
      }
    }
  }
  const auto is_present = [&](const std::string& name) {
    const Symbols& found = comparison.after.find_by_name(name);
    return !found.empty() && !found.front()->input->from_library;
  };
  for (const auto& [member, symbol] : overrides) {
    std::vector<std::string> others = sole_definitions[member];

    if (comparison.after.linked_objects.contains(member) ||
        std::ranges::any_of(others, is_present)) {
      continue;
    }
    others.resize(std::min<std::size_t>(others.size(), 1));
    comparison.violations.push_back(
        {Violation::Kind::replaced_definition,
         std::format("a weak default may replace {} of {}", demangle(symbol->name()),
                     fs::path(member).filename().string()),
         others,
         {member}});
  }
}

// What nothing refers to and yet outlived the baseline's section GC is there on purpose: the script
// keeps it or uses it, or the link line asks for it.
void check_kept_symbols(const Comparison& comparison) {
  const auto& [definition_index, before, after, violations] = comparison;
  if (before.used_lto || !has_discarded_sections(definition_index, before)) return;
  std::map<const InputSection*, Symbols> symbols_by_section;
  for (const Symbol& symbol : before.symbols) symbols_by_section[symbol.input].push_back(&symbol);
  for (const auto& [input, symbols] : symbols_by_section) {
    if (input->is_custom || input->object.empty()) continue;
    const auto is_used = [&comparison, input_section = input](const Symbol* symbol) {
      const auto from_outside = [&](const Symbol* user) { return user->input != input_section; };
      return std::ranges::any_of(symbol->users, from_outside) ||
             std::ranges::any_of(symbol->names, [&](const std::string& name) {
               return comparison.definition_index.needed.contains(name) ||
                      std::ranges::any_of(
                          comparison.definition_index.find_definitions(name),
                          [](auto& found) { return found.used || found.is_comdat; });
             });
    };
    const auto survives = [&comparison](const Symbol* symbol) {
      return !find_counterparts(comparison.after, *symbol).empty();
    };
    if (std::ranges::any_of(symbols, is_used) || std::ranges::any_of(symbols, survives)) continue;
    comparison.add_loss_violation(
        Violation::Kind::lost_section,
        std::format("{}, which the link retains without a reference, is lost",
                    demangle(symbols.front()->name())),
        symbols);
  }
}

}  // namespace smartest
