#include "optimize/class_estimates.h"

#include <array>
#include <format>
#include <ranges>

#include "build/cache_encryption.h"
#include "optimize/lto.h"

namespace smartest {
namespace {

// These change how the image is linked, and so are the classes that validation rejects.
constexpr std::array<std::string_view, 3> kLinkClasses{"lto", "gc-sections", "layout"};
// These seldom save anything in firmware, so one build first tries them together.
constexpr std::array<std::string_view, 4> kMinorClasses{"no-unwind-tables", "fast-math",
                                                        "merge-constants", "no-hardening"};

// Every option of the class, each at its first value.
TuningConfig assign_whole_class(const SearchSpaces& spaces, const std::string& name) {
  const SearchSpace space = spaces.get_shared_space().where(
      [&](const Option& option) { return option.option_class == name; });
  Candidate candidate;
  for (std::size_t option = 0; option < space.options.size(); ++option) candidate.set(option, 1);
  return spaces.assign_shared(space, candidate);
}

class ClassEstimator {
 public:
  ClassEstimator(const SearchContext& context, const SearchResult& result)
      : context_(context), config_(result.config) {
    // Without section GC a reduced source is the whole text, and saves little time.
    if (join(context.target.get_link_command()).contains("-gc-sections"))
      sources_ = result.reduced_sources;
    base_flash_ = measure_flash(config_);
    TranslationUnits units = context.target.tuned;
    if (!result.reduced_sources.units.empty())
      std::erase_if(units,
                    [&](auto* unit) { return !result.reduced_sources.units.contains(unit); });
    std::ranges::stable_sort(units, std::greater(), [&](const TranslationUnit* unit) {
      return get_measurement_or_empty(context.baseline.objects.at(unit)).sizes.flash;
    });
    live_units_ = {std::from_range, units};
    // A small budget must not go mostly to estimates, so they then try only the largest units.
    constexpr std::size_t kBudgetForAllUnits = 100;
    sampled_units_ = {
        std::from_range,
        units | std::views::take(1 + units.size() * context.budget.get_total_builds() /
                                         kBudgetForAllUnits)};
  }

  // The figure is that of a link, which has passed the static checks if the class is a link class.
  std::optional<ClassEstimate> estimate_class(const std::string& name,
                                              const TuningConfig& class_config) {
    constexpr int kMaxBisectionLinks = 5;
    const bool is_link_class = std::ranges::contains(kLinkClasses, name);
    const std::set<const TranslationUnit*>& units = is_link_class ? live_units_ : sampled_units_;
    const TuningConfig changes = class_config.filter([&](const OptionAssignment& assignment) {
      return assignment.region.is_image() || units.contains(assignment.get_unit());
    });
    if (changes.empty() || !base_flash_) return std::nullopt;
    // The units' own options were chosen without LTO, and would hinder it.
    const TuningConfig base =
        name == kLtoOption ? config_.filter(&OptionAssignment::is_shared) : config_;
    std::optional<std::int64_t> flash = measure_flash(base.merge(changes));
    std::string remark;
    if (units.size() < live_units_.size()) {
      remark = units.size() == 1 ? "in the largest file alone"
                                 : std::format("in the {} largest files alone", units.size());
    }
    if (is_link_class && (!flash || *flash < *base_flash_)) {
      const ValidatedConfig valid =
          context_.validator.estimate_valid_changes(base, changes, sources_, kMaxBisectionLinks);
      const std::optional<std::int64_t> valid_flash = measure_flash(valid.config);
      if (valid.untested_count > 0 && flash && valid_flash >= base_flash_) {
        remark = "at most, since some files must do without it";
      } else {
        flash = valid_flash;
        if (!valid.repairs.empty())
          remark = "with a repair, since " + valid.repairs[0].violation.message;
      }
    }
    if (!flash) return std::nullopt;
    return ClassEstimate{name, std::max<std::int64_t>(*base_flash_ - *flash, 0), remark};
  }

 private:
  std::optional<std::int64_t> measure_flash(const TuningConfig& config) const {
    const ActionResult image = context_.executor.measure(sources_.lower(config));
    return image ? std::optional(image->measured.sizes.flash) : std::nullopt;
  }

  const SearchContext& context_;
  const TuningConfig& config_;
  ReducedSources sources_;
  std::optional<std::int64_t> base_flash_;
  std::set<const TranslationUnit*> live_units_;
  std::set<const TranslationUnit*> sampled_units_;
};

std::vector<ClassEstimate> measure_estimates(const SearchContext& context,
                                             const SearchResult& result) {
  const TuningTarget& target = context.target;
  std::vector<std::string> disabled = get_option_classes();
  std::erase_if(disabled, [&](const std::string& name) {
    return context.settings.allows(name) || (name == kLtoOption && target.uses_lto);
  });
  const SearchSpaces spaces = context.create_spaces(
      {.lto = target.uses_lto || adds_lto(result.config), .extra_classes = disabled});
  ClassEstimator estimator(context, result);
  TuningConfig minor_classes;
  for (const std::string& name : disabled) {
    if (std::ranges::contains(kMinorClasses, name))
      minor_classes = minor_classes.merge(assign_whole_class(spaces, name));
  }
  const std::optional<ClassEstimate> minor_estimate = estimator.estimate_class("", minor_classes);
  std::vector<ClassEstimate> estimates;
  for (const std::string& name : disabled) {
    if (context.budget.is_expired()) break;
    if (minor_estimate && minor_estimate->bytes == 0 &&
        std::ranges::contains(kMinorClasses, name)) {
      estimates.push_back({name});
      continue;
    }
    const TuningConfig changes =
        name == kLtoOption ? create_lto_config(target, context.settings, context.executor,
                                               result.config.filter(&OptionAssignment::is_shared))
                                 .value_or(TuningConfig{})
                           : assign_whole_class(spaces, name);
    if (const auto estimate = estimator.estimate_class(name, changes))
      estimates.push_back(*estimate);
  }
  return estimates;
}

// It covers the commands and settings, but not the sources.
Digest compute_estimates_key(const SearchContext& context) {
  const TuningTarget& target = context.target;
  const SearchSettings& settings = context.settings;
  Executor& executor = context.executor;
  Hasher hasher;
  hasher.add("class estimates").add(SMARTEST_VERSION).add(target.cmake_target->name);
  hasher.add(settings.allow).add(settings.forbid).add(settings.strategy).add(settings.seed);
  hasher.add(context.budget.get_total_builds()).add(std::to_underlying(settings.scope));
  hasher.add(settings.keep_flags ? 1 : 0).add(settings.model.native());
  hasher.add(settings.stack_growth_limit)
      .add(executor.scanner.remove_root_paths(target.get_link_command()));
  hasher.add(create_lto_config(target, settings, executor, {}).value_or(TuningConfig{}).size());
  for (const TranslationUnit* unit : target.tuned) {
    hasher.add(target.names.at(unit)).add(executor.scanner.get_scan(*unit).compiler->identity);
    hasher.add(executor.scanner.remove_root_paths(unit->arguments));
  }
  return stretch_digest(hasher.digest());
}

// A cache entry has these fields, then three for each estimate.
enum EstimatesField { kInputsDigest, kBaselineFlash, kFirstEstimate };

}  // namespace

std::vector<ClassEstimate> estimate_disabled_classes(const SearchContext& context,
                                                     const SearchResult& result) {
  if (context.settings.objective != Objective::kFlash || context.target.tuned.empty()) return {};
  Cache& cache = context.executor.cache;
  const Digest key = compute_estimates_key(context);
  const std::string inputs_digest =
      stretch_digest(context.executor.get_inputs().compute_portable_digest()).hex();
  const std::int64_t flash = context.executor.get_baseline().measured.sizes.flash;
  std::vector<ClassEstimate> estimates;
  if (const auto fields = cache.get(key);
      fields && 100 * std::abs(std::stoll(fields->at(kBaselineFlash)) - flash) <= flash) {
    for (const auto row : *fields | std::views::drop(kFirstEstimate) | std::views::chunk(3)) {
      ClassEstimate& estimate = estimates.emplace_back(row[0], std::stoll(row[1]), row[2]);
      if (fields->at(kInputsDigest) != inputs_digest)
        estimate.remark =
            "as measured before the latest edits" + (row[2].empty() ? "" : ", " + row[2]);
    }
    return estimates;
  }
  if (context.budget.is_expired()) return {};
  context.observer.start_stage("estimating the disabled classes", 0);
  estimates = measure_estimates(context, result);
  std::vector<std::string> fields{inputs_digest, std::to_string(flash)};
  for (const auto& [name, bytes, remark] : estimates)
    fields.insert(fields.end(), {name, std::to_string(bytes), remark});
  if (!context.budget.get_time_limit()) cache.put(key, key, fields);
  return estimates;
}

}  // namespace smartest
