// A size search favours a broken link: the image without its vector table is the smallest. The
// static checks have no knowledge of any chip. They assume that the baseline is correct, and
// require a candidate to preserve each of its properties that appears intentional.
//
// There are four inputs. The baseline's objects (DefinitionIndex) give the custom sections and the
// weak definitions. The link map gives each input section's address, also under LTO. The
// relocations that --emit-relocs keeps give the references. The instructions give frame sizes,
// calls and FPU use. Symbols are matched by name with clones folded, never by address or binding,
// and each check tolerates inlining, cloning, identical-code folding and dead-code elimination.

#include "validate/static_checker.h"

#include <algorithm>

#include "validate/call_comparison.h"
#include "validate/comparison.h"

namespace smartest {
namespace {

using Check = void (*)(const Comparison&);

constexpr Check kCommonChecks[] = {
    check_custom_sections,     check_exports,      check_table_layout,
    check_table_targets,       check_constructors, check_bypassed_functions,
    check_outside_references,  check_jump_tables,  check_handler_alignment,
    check_patchable_constants, check_self_calls,   check_imports};

constexpr Check kLinkedImageChecks[] = {check_entry_point,
                                        check_image_start,
                                        check_replaced_definitions,
                                        check_overriding_members,
                                        check_kept_symbols,
                                        check_regions,
                                        check_orphans,
                                        check_initialised_ranges,
                                        check_load_addresses,
                                        check_linker_symbol_alignment,
                                        check_section_boundary_symbols,
                                        check_runtime_symbols,
                                        check_program_memory_range,
                                        check_exception_paths};

std::vector<const BinaryImage*> get_pointers(
    const std::vector<std::unique_ptr<BinaryImage>>& images) {
  std::vector<const BinaryImage*> pointers;
  pointers.reserve(images.size());
  for (const auto& image : images) pointers.push_back(image.get());
  return pointers;
}

void check_call_graph(const CallComparison& comparison, const StaticCheckOptions& options) {
  check_new_recursion(comparison);
  check_tail_calls(comparison);
  check_fpu_order(comparison);
  if (!options.allow_no_hardening) {
    check_buffer_checks(comparison);
    check_stack_protectors(comparison);
  }
  if (!options.allow_fast_math) check_fusion(comparison);
  check_stack(comparison, options.max_stack_growth);
}

}  // namespace

struct StaticChecker::Baseline {
  explicit Baseline(const LinkArtifacts& artifacts) : definition_index(artifacts.objects) {
    if (artifacts.image.empty()) {
      for (const LinkArtifacts::Object& object : artifacts.objects) {
        objects.push_back(std::make_unique<BinaryImage>(object, definition_index));
        link_names.push_back(object.link_name);
      }
    } else {
      image = std::make_unique<BinaryImage>(artifacts.image, artifacts.map, definition_index);
      find_discarded_symbols();
    }
    calls = std::make_unique<CallGraph>(
        image ? std::vector<const BinaryImage*>{image.get()} : get_pointers(objects),
        definition_index);
  }

  void find_discarded_symbols() {
    std::map<std::string, Names> linked_sections;
    for (const InputSection& input : image->inputs)
      linked_sections[input.object].insert(input.name);
    for (const auto& [object, sections] : linked_sections) discarded[object] = {};
    for (const auto& [name, definitions] : definition_index.definitions) {
      std::map<std::string, bool> kept;
      for (const DefinitionIndex::Definition& definition : definitions) {
        const auto linked = linked_sections.find(definition.object);
        if (linked == linked_sections.end()) continue;
        kept[definition.object] |= linked->second.contains(definition.section) ||
                                   is_in_section_family(definition.section, {".tbss"});
      }
      for (const auto& [object, is_kept] : kept) {
        if (!is_kept) discarded[object].push_back(name);
      }
    }
  }

  DefinitionIndex definition_index;
  std::unique_ptr<BinaryImage> image;
  std::vector<std::unique_ptr<BinaryImage>> objects;  // Where there is no image.
  std::vector<std::string> link_names;
  std::map<std::string, std::vector<std::string>> discarded;
  std::unique_ptr<CallGraph> calls;
};

StaticChecker::StaticChecker(const LinkArtifacts& baseline, const StaticCheckOptions& options)
    : baseline_(std::make_unique<Baseline>(baseline)), options_(options) {}
StaticChecker::StaticChecker(StaticChecker&&) noexcept = default;
StaticChecker::~StaticChecker() = default;

StaticCheckResult StaticChecker::check(const LinkArtifacts& candidate) const {
  const DefinitionIndex& definition_index = baseline_->definition_index;
  StaticCheckResult result;
  std::vector<std::unique_ptr<BinaryImage>> images;
  if (baseline_->image) {
    images.push_back(
        std::make_unique<BinaryImage>(candidate.image, candidate.map, definition_index));
    const Comparison comparison{definition_index, *baseline_->image, *images.back(),
                                result.violations};
    for (const Check run : kCommonChecks) run(comparison);
    for (const Check run : kLinkedImageChecks) run(comparison);
    check_pinned_functions(comparison, options_.constraints.pinned_functions);
    check_used_variables(comparison, options_.constraints.used_variables);
    if (!options_.allow_no_hardening) check_loader_protections(comparison);
  }
  // An archive may hold two members of one name; they are paired in their order.
  std::multimap<std::string, const LinkArtifacts::Object*> unpaired;
  for (const LinkArtifacts::Object& object : candidate.objects) {
    unpaired.emplace(definition_index.find_object_name(object.link_name), &object);
  }
  for (std::size_t i = 0; i < baseline_->objects.size(); ++i) {
    const std::string& name = baseline_->link_names[i];
    const auto found = unpaired.lower_bound(name);
    if (found == unpaired.end() || found->first != name) {
      result.violations.push_back({Violation::Kind::lost_object, name + " is lost", {}, {name}});
      continue;
    }
    images.push_back(std::make_unique<BinaryImage>(LinkArtifacts::Object{found->second->file, name},
                                                   definition_index));
    const Comparison comparison{definition_index, *baseline_->objects[i], *images.back(),
                                result.violations};
    for (const Check run : kCommonChecks) run(comparison);
    check_pinned_functions(comparison, options_.constraints.pinned_functions);
    unpaired.erase(found);
  }
  const CallGraph calls(get_pointers(images), definition_index);
  check_call_graph({definition_index, *baseline_->calls, calls, result}, options_);
  return result;
}

std::optional<std::vector<std::string>> StaticChecker::get_discarded_symbols(
    const std::string& link_name) const {
  const auto found = baseline_->discarded.find(link_name);
  if (found != baseline_->discarded.end()) return found->second;
  // What LTO has absorbed, the map no longer names.
  if (!baseline_->image || baseline_->image->used_lto) return std::vector<std::string>{};
  return std::nullopt;
}

}  // namespace smartest
