#include "optimize/reference_flags.h"

#include "config/lowering.h"
#include "optimize/lto.h"

namespace smartest {
namespace {

// The first value of `option_name` whose compile flags start with `first_flag`, for all units.
TuningConfig assign_option(const SearchSpaces& spaces, std::string_view option_name,
                           std::string_view first_flag = "") {
  const SearchSpace space = spaces.get_shared_space().where(
      [&](const Option& option) { return option.name == option_name; });
  for (std::size_t value = 1; !space.options.empty() && value < space.options[0].values.size();
       ++value) {
    if (first_flag.empty() || space.options[0].values[value].compile[0] == first_flag)
      return spaces.assign_shared(space, Candidate{}.with(0, value));
  }
  return {};
}

// The flag as a user would add it. A level from the catalogue also preserves predefined macros.
std::optional<Sizes> measure_plain_os(const TuningTarget& target, Executor& executor) {
  FlagOverlay overlay;
  for (const TranslationUnit* unit : target.level == "-Os" ? TranslationUnits{} : target.tuned)
    overlay.flags[unit] = {"-Os"};
  const ActionResult image = executor.measure(overlay);
  return image ? std::optional(image->measured.sizes) : std::nullopt;
}

}  // namespace

ReferenceFlagsResult compare_with_reference_flags(const SearchContext& context,
                                                  const TuningConfig& config) {
  const TuningTarget& target = context.target;
  const SearchSettings& settings = context.settings;
  if (target.tuned.empty()) return {};
  ReferenceFlagsResult result{measure_plain_os(target, context.executor)};
  if (settings.objective != Objective::kFlash) return result;

  // An expert would set the flags whole, whatever validation has rejected.
  const RejectedFlags no_rejections;
  const SearchSpaces spaces(target, settings, context.executor, no_rejections, {});
  TuningConfig reference;
  if (target.level != "-Oz") reference = assign_option(spaces, kLevelOption, "-Os");
  std::vector<std::string> names;
  if (const TuningConfig collecting = assign_option(spaces, "gc-sections"); !collecting.empty()) {
    reference = reference.merge(collecting);
    names.emplace_back("section GC");
  }
  if (settings.allows(kLtoOption) && !target.uses_lto) {
    if (const auto lto = create_lto_config(target, settings, context.executor, reference)) {
      reference = reference.merge(*lto);
      names.insert(names.begin(), "-flto");
    }
  }
  result.description = join(names, " and ");
  const ActionResult image = context.executor.measure(lower_config(reference));
  if (image) {
    result.sizes = image->measured.sizes;
    if (result.sizes->flash >=
        get_measurement_or_empty(context.executor.measure(lower_config(config))).sizes.flash)
      return result;
  }
  if (const CheckResult outcome = context.validator.validate(reference))
    result.better_config = std::move(reference);
  else
    result.violation = outcome.error().message;
  return result;
}

}  // namespace smartest
