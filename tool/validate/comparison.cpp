#include "validate/comparison.h"

#include <algorithm>

namespace smartest {
namespace {

void append_unique(std::vector<std::string>& words, const std::string& word) {
  if (!std::ranges::contains(words, word)) words.push_back(word);
}

bool is_standard_output_section(std::string_view output, Content content, unsigned machine) {
  static const std::map<Content, std::vector<std::string>> standard_names = {
      {Content::code, {".text"}},
      {Content::constants, {".rodata", ".text", ".srodata", ".sdata", ".data.rel.ro"}},
      {Content::data, {".data", ".sdata", ".tdata"}},
      {Content::zeros, {".bss", ".sbss", ".tbss"}},
      {Content::other, {}}};
  if (machine == EM_AVR && content == Content::constants && output == ".data") return true;
  return std::ranges::contains(standard_names.at(content), output);
}

bool has_standard_output_section(const BinaryImage& image, Content content) {
  return std::ranges::any_of(image.elf.sections, [&](const ElfFile::Section& section) {
    return section.size != 0 &&
           is_standard_output_section(section.name, content, image.elf.machine);
  });
}

}  // namespace

Violation& Comparison::add_violation(Violation::Kind kind, std::string message,
                                     const Symbols& involved) const {
  return violations.emplace_back(
      Violation{kind, std::move(message), {}, find_defining_objects(involved, definition_index)});
}

Violation& Comparison::add_section_violation(Violation::Kind kind, std::string message,
                                             const InputSection& input) const {
  Violation& violation = add_violation(kind, std::move(message), {});
  if (!input.object.empty()) violation.objects = {input.object};
  return violation;
}

void Comparison::add_loss_violation(Violation::Kind kind, std::string message,
                                    const Symbols& lost) const {
  Violation& violation = add_violation(kind, std::move(message), lost);
  for (const Symbol* symbol : lost) {
    for (const std::string& name : symbol->names) {
      const auto& definitions = definition_index.find_definitions(name);
      if (definitions.empty() ||
          std::ranges::any_of(definitions, &DefinitionIndex::Definition::global)) {
        append_unique(violation.symbols, name);
        break;
      }
    }
  }
}

bool Comparison::is_project_symbol(const Symbol& symbol) const {
  return !symbol.input->from_library && definition_index.definitions.contains(symbol.name());
}

bool Comparison::has_custom_placement(const InputSection& input) const {
  return input.is_custom ||
         (input.content != Content::other && !is_in_default_output_section(before, input));
}

bool Comparison::is_in_default_output_section(const BinaryImage& image,
                                              const InputSection& input) const {
  if (image.elf.relocatable || input.orphan || is_in_section_family(input.name, {".srodata"}) ||
      is_standard_output_section(image.get_output_section_name(input), input.content,
                                 image.elf.machine)) {
    return true;
  }
  // A script may have names of its own for everything.
  if (has_standard_output_section(before, input.content) ||
      has_standard_output_section(after, input.content)) {
    return false;
  }
  const auto main_output = before.main_output_sections.find(input.content);
  return main_output == before.main_output_sections.end() ||
         main_output->second == image.get_output_section_name(input);
}

std::vector<std::string> find_defining_objects(const Symbols& symbols,
                                               const DefinitionIndex& definition_index) {
  std::vector<std::string> objects;
  for (const Symbol* symbol : symbols) {
    if (!symbol->input->object.empty()) {
      append_unique(objects, symbol->input->object);
      continue;
    }
    for (const auto& definition : definition_index.find_definitions(symbol->name())) {
      append_unique(objects, definition.object);
    }
  }
  return objects;
}

Symbols find_counterparts(const BinaryImage& image, const Symbol& symbol) {
  std::set<const Symbol*> found;
  for (const std::string& name : symbol.names) {
    found.insert(image.find_by_name(name).begin(), image.find_by_name(name).end());
  }
  return {found.begin(), found.end()};
}

}  // namespace smartest
