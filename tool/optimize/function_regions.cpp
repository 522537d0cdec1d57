#include <algorithm>
#include <ranges>

#include "config/lowering.h"
#include "optimize/regions.h"

namespace smartest {
namespace {

std::string negate_flag(const std::string& flag) {
  return flag.starts_with("-fno-") ? "-f" + flag.substr(5) : "-fno-" + flag.substr(2);
}

// The options of a unit that the optimize attribute can set, relative to the unit's flags: choosing
// a value that the unit already has negates that value.
class FunctionSpace {
 public:
  FunctionSpace(std::shared_ptr<const SearchSpace> unit_space, const TuningConfig& unit_config)
      : unit_space_(std::move(unit_space)),
        shared_config_(unit_config.filter(&OptionAssignment::is_shared)),
        unit_candidate_(find_unit_candidate(unit_config)) {
    for (auto [index, option] : std::views::enumerate(auto(unit_space_->options))) {
      if (!option.per_function) continue;
      if (const std::size_t chosen = unit_candidate_.get(index); chosen != 0) {
        const std::string flag = option.values[chosen].compile[0];
        if (!flag.contains('=')) option.values[chosen] = {{negate_flag(flag)}};
      }
      unit_option_indices_.push_back(index);
      space_->options.push_back(std::move(option));
    }
  }

  std::shared_ptr<const SearchSpace> get_space() const { return space_; }

  // The candidates that come nearest to these changes of the whole unit.
  std::vector<Candidate> convert_changes(const std::vector<TuningConfig>& unit_changes) const {
    constexpr std::size_t kMaxCandidates = 8;
    std::vector<Candidate> candidates;
    for (const TuningConfig& changes : unit_changes) {
      const Candidate requested = find_unit_candidate(shared_config_.merge(changes));
      Candidate candidate;
      for (const auto [option, unit_option] : std::views::enumerate(unit_option_indices_)) {
        const std::size_t value = requested.get(unit_option);
        const std::size_t present = unit_candidate_.get(unit_option);
        if (value != present) candidate.set(option, value == 0 ? present : value);
      }
      if (candidates.size() < kMaxCandidates && !std::ranges::contains(candidates, candidate))
        candidates.push_back(std::move(candidate));
    }
    return candidates;
  }

 private:
  Candidate find_unit_candidate(const TuningConfig& config) const {
    Arguments flags;
    for (const OptionAssignment& assignment : config)
      flags.append_range(lower_assignment(assignment));
    return find_candidate(*unit_space_, flags);
  }

  std::shared_ptr<const SearchSpace> unit_space_;
  TuningConfig shared_config_;  // The base of the unit's own search.
  Candidate unit_candidate_;
  std::shared_ptr<SearchSpace> space_ = std::make_shared<SearchSpace>();
  std::vector<std::size_t> unit_option_indices_;
};

// Several copies gain from sharing one body, and a large body from having its own registers. A tiny
// body gains from losing the call, and constant arguments may make much of any body dead.
double get_inlining_priority(bool is_emitted, double bytes, double parent_count) {
  constexpr double kCallBytes = 8;
  if (!is_emitted) return parent_count * std::max(bytes, 40.0);
  return bytes <= kCallBytes ? 1e3 * parent_count : 50 + 2e3 / parent_count / bytes;
}

// In the unit's object without LTO; 0 if it was inlined there too.
std::int64_t get_object_size(const LiveCode& live_code, const FunctionId& function) {
  const std::vector<SymbolSize>& symbols = live_code.find_unit(function.unit)->object.symbols;
  const auto symbol = std::ranges::find(symbols, function.symbol, &SymbolSize::name);
  return symbol == symbols.end() ? 0 : symbol->sizes.flash;
}

}  // namespace

std::vector<RegionProblem> create_function_regions(const RegionContext& context,
                                                   const FunctionSet& eligible,
                                                   const FunctionSizes& sizes,
                                                   const FunctionCandidates& candidates,
                                                   std::int64_t min_bytes) {
  constexpr std::size_t kMaxFunctionsPerUnit = 256;
  UnitMap<std::vector<FunctionId>> functions_by_unit;
  for (const auto& [function, bytes] : sizes) {
    if (bytes >= min_bytes && eligible.contains(function))
      functions_by_unit[function.unit].push_back(function);
  }
  UnitMap<TuningConfig> config_by_unit = context.base.group_by_unit();
  std::vector<RegionProblem> problems;
  for (const TranslationUnit* unit : context.target.tuned) {
    std::vector<FunctionId>& functions = functions_by_unit[unit];
    if (functions.empty()) continue;
    std::ranges::stable_sort(functions, std::greater(), [&](auto& id) { return sizes.at(id); });
    const FunctionSpace space(context.spaces.get_unit_space(*unit), config_by_unit[unit]);
    for (const FunctionId& function : functions | std::views::take(kMaxFunctionsPerUnit)) {
      RegionProblem& problem = problems.emplace_back(
          context.create_problem(CodeRegion::from_function(function), space.get_space(), *unit));
      problem.assign = [function, options = space.get_space()](const Candidate& candidate) {
        return TuningConfig{assign_function_options(function, options->compile_flags(candidate))};
      };
      problem.functions = {function};
      problem.shares_builds = true;
      if (const auto known = candidates.find(function); known != candidates.end())
        problem.initial_candidates = space.convert_changes(known->second);
    }
  }
  return problems;
}

std::vector<RegionProblem> create_inlining_regions(const RegionContext& context,
                                                   const LiveCode& live_code,
                                                   const FunctionSet& eligible,
                                                   const FunctionSizes& sizes) {
  constexpr std::int64_t kMaxInlinedBytes = 96;
  // The copies of a header's function have one name and one size, and change together.
  std::map<std::pair<std::string, std::int64_t>, std::vector<FunctionId>> copies;
  for (const FunctionId& function : eligible)
    copies[{function.symbol, get_object_size(live_code, function)}].push_back(function);
  const InlineAttribution& attribution = live_code.get_function_table().get_attribution();
  const auto space = std::make_shared<const SearchSpace>(std::vector<Option>{{.values = {{}, {}}}});
  std::multimap<double, RegionProblem, std::greater<>> by_priority;
  for (const auto& [key, functions] : copies) {
    const auto& [symbol, object_bytes] = key;
    // LTO may fold the copies into one, or emit them under a name that identifies no unit.
    std::vector<FunctionId> emitted = functions;
    emitted.push_back({nullptr, symbol});
    std::erase_if(emitted, [&](const FunctionId& function) { return !sizes.contains(function); });
    const bool is_emitted = !emitted.empty();
    const std::int64_t bytes = is_emitted ? sizes.at(emitted[0]) : object_bytes;
    CodeRegion region{{}, symbol};
    FunctionSet affected;
    TuningConfig change;
    for (const FunctionId& function : functions) {
      region.units.push_back(function.unit);
      affected.merge(attribution.find_inline_parents(function, sizes));
      change.add(assign_inlining(function, is_emitted ? Inlining::kAlways : Inlining::kNever));
    }
    if (affected.empty() || (is_emitted && bytes > kMaxInlinedBytes)) continue;
    const double priority = get_inlining_priority(is_emitted, static_cast<double>(bytes),
                                                  static_cast<double>(affected.size()));
    affected.insert_range(emitted);
    RegionProblem problem = context.create_problem(region, space, *functions[0].unit);
    problem.assign = [change](const Candidate& /*candidate*/) { return change; };
    problem.functions.assign_range(affected);
    problem.shares_builds = true;
    by_priority.emplace(priority, std::move(problem));
  }
  return {std::from_range, by_priority | std::views::values | std::views::as_rvalue};
}

}  // namespace smartest
