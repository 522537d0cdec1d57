#include "optimize/search_spaces.h"

#include <algorithm>

#include "config/flag_prober.h"

namespace smartest {
namespace {

// Include paths and most definitions do not affect the options, and may differ in every unit.
Arguments get_relevant_flags(const TranslationUnit& unit) {
  Arguments flags = unit.arguments;
  std::erase_if(flags, [](const std::string& flag) {
    return flag.starts_with("-I") ||
           (flag.starts_with("-D") && !flag.contains("FORTIFY") && !flag.starts_with("-D__"));
  });
  flags.insert(flags.end(), {unit.language, unit.directory});
  return flags;
}

// The units that another image contains too, or that are installed in a library.
std::set<const TranslationUnit*> find_exported_units(const TuningTarget& target) {
  std::set<const TranslationUnit*> units;
  for (const Target& other : target.project->targets) {
    if (other.is_linked() ? &other != target.cmake_target : target.project->installs(other.output))
      units.insert_range(get_units(other));
  }
  return units;
}

}  // namespace

SearchSpaces::SearchSpaces(const TuningTarget& target, const SearchSettings& settings,
                           Executor& executor, const RejectedFlags& rejected,
                           const Variant& variant)
    : target_(target), rejected_(rejected) {
  const std::set<const TranslationUnit*> exported = find_exported_units(target);
  std::map<std::tuple<Arguments, bool, bool>, const Group*> group_by_flags;
  for (const TranslationUnit* unit : target.tuned) {
    const bool has_optimize_pragma = executor.scanner.get_scan(*unit).has_optimize_pragma;
    const Group*& group =
        group_by_flags[{get_relevant_flags(*unit), exported.contains(unit), has_optimize_pragma}];
    if (group == nullptr) {
      SpaceRequest request{.compiler = executor.scanner.get_compiler(*unit),
                           .language = unit->language,
                           .compile_flags = unit->arguments,
                           .link_flags = target.get_link_command(),
                           .kind = to_string(target.cmake_target->kind),
                           .allow = settings.allow,
                           .forbid = settings.forbid,
                           .for_speed = !is_size_objective(settings.objective),
                           .lto = variant.lto,
                           .passes = variant.passes,
                           .directory = unit->directory,
                           .link_directory = target.cmake_target->directory,
                           .is_linked_elsewhere = exported.contains(unit),
                           .has_optimize_pragma = has_optimize_pragma};
      request.allow.append_range(variant.extra_classes);
      Arguments link_flags = request.link_flags;
      if (variant.lto) link_flags.emplace_back("-flto");
      group = &add_group(select_space(request, create_flag_prober(executor, *unit, link_flags)));
    }
    group_by_unit_[unit] = group;
  }
}

const SearchSpaces::Group& SearchSpaces::add_group(Selection selection) {
  Group& group = groups_.emplace_back(std::move(selection));
  group.unit_space = std::make_shared<SearchSpace>(group.selection.space.without_image_wide());
  for (const Option& option : group.selection.space.options) {
    for (const Value& value : option.values) group.value_names.insert(value.name());
    if (!std::ranges::contains(shared_space_.options, option.name, &Option::name))
      shared_space_.options.push_back(option);
  }
  return group;
}

std::shared_ptr<const SearchSpace> SearchSpaces::get_unit_space(const TranslationUnit& unit) const {
  const std::shared_ptr<const SearchSpace>& space = group_by_unit_.at(&unit)->unit_space;
  const auto first_rejection = rejected_.lower_bound({&unit, {}});
  if (first_rejection == rejected_.end() || first_rejection->first != &unit) return space;
  return std::make_shared<SearchSpace>(space->where([&](const Option& option) {
    return std::ranges::none_of(option.values, [&](const Value& value) {
      return !value.compile.empty() && rejected_.contains({&unit, value.compile});
    });
  }));
}

TuningConfig SearchSpaces::assign_shared(const SearchSpace& space,
                                         const Candidate& candidate) const {
  TuningConfig config;
  for (const auto [option_index, value_index] : candidate.choices()) {
    const Option& option = space.options[option_index];
    const Value& value = option.values[value_index];
    const std::string name = value.name();
    // Under LTO, a link flag could reverse a flag that the project gave to one unit.
    const bool suits_all_units =
        std::ranges::all_of(groups_, [&](auto& group) { return group.value_names.contains(name); });
    if (!value.link.empty() && (suits_all_units || option.image_wide)) {
      if (rejected_.contains({nullptr, value.link})) continue;
      config.add({{}, option.name, value.link, option.option_class, true});
    }
    if (value.compile.empty()) continue;
    for (const TranslationUnit* unit : target_.tuned) {
      if (group_by_unit_.at(unit)->value_names.contains(name) &&
          !rejected_.contains({unit, value.compile})) {
        config.add(
            {CodeRegion::from_unit(*unit), option.name, value.compile, option.option_class, true});
      }
    }
  }
  return config;
}

std::vector<Omission> SearchSpaces::collect_omissions() const {
  std::vector<Omission> omissions;
  std::set<std::string> listed_flags;
  for (const Group& group : groups_) {
    for (const Omission& omission : group.selection.omitted) {
      if (listed_flags.insert(omission.flag).second) omissions.push_back(omission);
    }
  }
  return omissions;
}

}  // namespace smartest
