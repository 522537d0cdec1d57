#include "optimize/valid_changes.h"

#include <algorithm>

#include "config/lowering.h"

namespace smartest {
namespace {

// Flags that cause the same violation in this many files are rejected for the remaining files too.
constexpr int kFileIndependentRejectionCount = 3;

const OptionAssignment& get_assignment(const ConfigChange& change) {
  return *change.config.begin();
}

class ValidityTest {
 public:
  ValidityTest(const ValidationCallbacks& callbacks, BisectionLimit& limit, ValidatedConfig& result)
      : callbacks_(callbacks), limit_(limit), result_(result) {}

  std::expected<TuningConfig, Split> test_group(const TuningConfig& accepted,
                                                std::span<const ConfigChange> group) {
    std::expected<TuningConfig, Violation> repaired =
        validate_with_repairs(accepted.merge(concatenate_changes(group)));
    if (repaired) return std::move(*repaired);
    const Violation& violation = result_.last_violation.emplace(std::move(repaired.error()));
    if (group.size() == 1) {
      reject(accepted, group, violation);
      return std::unexpected(Split{});
    }
    if (const std::optional<Arguments> flags = find_file_independent_cause(group, violation)) {
      const auto has_flags = [flags](const ConfigChange& change) {
        return lower_assignment(get_assignment(change)) == *flags;
      };
      std::vector<ConfigChange> rejected;
      std::ranges::copy_if(group, std::back_inserter(rejected), has_flags);
      reject(accepted, rejected, violation);
      return std::unexpected(Split{has_flags, true});
    }
    return std::unexpected(Split{[units = violation.suspect_units](const ConfigChange& change) {
      return std::ranges::contains(units, get_assignment(change).get_unit());
    }});
  }

 private:
  // No value if the configuration is new and the limit allows no further link.
  std::optional<CheckResult> validate(const TuningConfig& config) {
    FlagOverlay overlay = lower_config(config);
    if (const auto known = results_.find(overlay); known != results_.end()) return known->second;
    if (!limit_.try_spend_link()) return std::nullopt;
    return results_[std::move(overlay)] = callbacks_.validate(config);
  }

  Score score(const TuningConfig& config) {
    const auto [entry, is_new] = scores_.try_emplace(lower_config(config));
    if (is_new && limit_.try_spend_link()) entry->second = callbacks_.score(config);
    return entry->second;
  }

  std::expected<TuningConfig, Violation> validate_with_repairs(const TuningConfig& config) {
    const CheckResult first = validate(config).value();  // bisect_changes() has left a link.
    if (first) return config;
    TuningConfig added;
    if (CheckResult remaining = keep_lost_symbols(config, first.error(), added); !remaining) {
      const std::optional<TuningConfig> repair =
          find_repair(config.merge(added), remaining.error());
      // A violation that kept symbols removed is not the cause of the rejection.
      if (!repair) return std::unexpected(std::move(remaining.error()));
      added = added.merge(*repair);
    }
    result_.repairs.push_back({added, first.error()});
    return config.merge(added);
  }

  // Keeping one symbol can reveal that another is lost, so this takes several rounds.
  CheckResult keep_lost_symbols(const TuningConfig& config, const Violation& violation,
                                TuningConfig& added) {
    constexpr int kMaxRounds = 4;
    CheckResult result = std::unexpected(violation);
    for (int round = 0; !result && round < kMaxRounds && callbacks_.can_keep_symbols; ++round) {
      TuningConfig extended = added;
      for (const std::string& symbol : result.error().symbols)
        extended = extended.merge({assign_kept_symbol(symbol)});
      if (extended.size() == added.size()) break;
      std::optional<CheckResult> next = validate(config.merge(extended));
      if (!next) break;
      added = std::move(extended);
      result = std::move(*next);
    }
    return result;
  }

  // The cheapest of the proposed repairs that passes.
  std::optional<TuningConfig> find_repair(const TuningConfig& config, const Violation& violation) {
    // Repairs of padding are guesses, and each round costs a link for every one of them.
    constexpr int kMaxPaddingRounds = 3;
    if (!callbacks_.propose_repairs) return std::nullopt;
    const std::vector<TuningConfig> repairs = callbacks_.propose_repairs(config, violation);
    if (violation.kind == Violation::Kind::ram_growth && !repairs.empty() &&
        ++padding_round_count_ > kMaxPaddingRounds)
      return std::nullopt;
    std::vector<std::pair<Score, const TuningConfig*>> ranked;
    for (const TuningConfig& repair : repairs) {
      if (Score cost = score(config.merge(repair)); !cost.failed())
        ranked.emplace_back(std::move(cost), &repair);
    }
    std::ranges::stable_sort(
        ranked, [](auto& one, auto& other) { return is_better(one.first, other.first); });
    for (const auto& [cost, repair] : ranked) {
      if (const auto result = validate(config.merge(*repair)); result && *result) return *repair;
    }
    return std::nullopt;
  }

  std::optional<Arguments> find_file_independent_cause(std::span<const ConfigChange> group,
                                                       const Violation& violation) const {
    std::map<Arguments, int> rejection_counts;
    for (const ValidatedConfig::Rejection& earlier : result_.rejections) {
      if (is_same_violation(earlier.violation, violation))
        ++rejection_counts[lower_assignment(earlier.assignment)];
    }
    for (const ConfigChange& change : rejection_counts.empty() ? group.first(0) : group) {
      Arguments flags = lower_assignment(get_assignment(change));
      if (rejection_counts[flags] >= kFileIndependentRejectionCount) return flags;
    }
    return std::nullopt;
  }

  // The first rejection carries the lost saving of all.
  void reject(const TuningConfig& accepted, std::span<const ConfigChange> group,
              const Violation& violation) {
    std::optional<double> lost_saving;
    // The lost saving is only information, so it must not take the last links.
    constexpr int kReservedLinks = 10;
    if (limit_.get_remaining_links() > kReservedLinks) {
      const Score with_changes = score(accepted.merge(concatenate_changes(group)));
      if (!with_changes.failed())
        lost_saving = std::max(0.0, score(accepted).cost - with_changes.cost);
    }
    for (const ConfigChange& change : group)
      result_.rejections.push_back(
          {get_assignment(change), violation, std::exchange(lost_saving, {})});
  }

  const ValidationCallbacks& callbacks_;
  BisectionLimit& limit_;
  ValidatedConfig& result_;
  std::map<FlagOverlay, CheckResult> results_;
  std::map<FlagOverlay, Score> scores_;
  int padding_round_count_ = 0;
};

}  // namespace

ValidatedConfig apply_valid_changes(const TuningConfig& base, const TuningConfig& changes,
                                    const ValidationCallbacks& callbacks, BisectionLimit& limit) {
  std::vector<ConfigChange> single_changes;
  for (const OptionAssignment& assignment : changes) single_changes.push_back({{assignment}});
  ValidatedConfig result;
  ValidityTest test(callbacks, limit, result);
  BisectionResult bisection = bisect_changes(
      base, std::move(single_changes), std::bind_front(&ValidityTest::test_group, &test), limit);
  result.config = std::move(bisection.accepted);
  result.untested_count = bisection.untested_count;
  return result;
}

}  // namespace smartest
