#include "optimize/change_validator.h"

#include <format>

#include "config/lowering.h"

namespace smartest {
namespace {

CheckResult discard_report(const ValidationResult& result) {
  return result.transform([](const ValidationReport& /*report*/) {});
}

std::string describe_repair(const TuningTarget& target, const ValidatedConfig::Repair& repair) {
  std::vector<std::string> kept_symbols;
  std::set<std::string> flags;
  for (const OptionAssignment& assignment : repair.added) {
    if (const auto* kept = std::get_if<KeptSymbol>(&assignment.value))
      kept_symbols.push_back(demangle(kept->name));
    else if (repair.added.size() == 1)
      flags.insert(join(lower_assignment(assignment)) + " for " +
                   assignment.region.get_name(target));
    else
      flags.insert(join(lower_assignment(assignment)));
  }
  std::vector<std::string> clauses;
  if (!kept_symbols.empty())
    clauses.push_back("The link is told to keep " + join(kept_symbols, ", "));
  if (!flags.empty()) clauses.push_back(join({std::from_range, flags}) + " is added");
  return std::format("{}, because otherwise {}.", join(clauses, " and "), repair.violation.message);
}

}  // namespace

ChangeValidator::ChangeValidator(const TuningTarget& target, Validator& validator,
                                 const ObjectiveFunction& objective, RepairProposer repair_proposer,
                                 Budget& budget, TuningLog& log, ProgressObserver& observer)
    : target_(target),
      validator_(validator),
      objective_(objective),
      repair_proposer_(std::move(repair_proposer)),
      budget_(budget),
      log_(log),
      observer_(observer) {}

CheckResult ChangeValidator::validate(const TuningConfig& config) {
  return discard_report(validator_.validate(lower_config(config)));
}

ValidatedConfig ChangeValidator::bisect(const TuningConfig& base, const TuningConfig& changes,
                                        ValidationCallbacks callbacks, int max_links) {
  callbacks.propose_repairs = std::bind_front(&RepairProposer::propose_repairs, &repair_proposer_);
  callbacks.can_keep_symbols = target_.cmake_target->is_linked();
  BisectionLimit limit(budget_, observer_, "bisecting a violation", max_links);
  return smartest::apply_valid_changes(base, changes, callbacks, limit);
}

TuningConfig ChangeValidator::apply_valid_changes(const TuningConfig& base,
                                                  const TuningConfig& changes,
                                                  const ConfigCheck& extra_check) {
  ValidatedConfig result =
      bisect(base, changes,
             {[&](const TuningConfig& config) {
                const CheckResult outcome = validate(config);
                return outcome && extra_check ? extra_check(config) : outcome;
              },
              [&](const TuningConfig& config) { return objective_.score_config(config); }},
             budget_.get_remaining_bisection_links());
  for (const ValidatedConfig::Repair& repair : result.repairs)
    log_.add_note(describe_repair(target_, repair));
  for (const auto& [assignment, violation, lost_saving] : result.rejections) {
    const Arguments flags = lower_assignment(assignment);
    rejected_flags_.emplace(assignment.get_unit(), flags);
    log_.add_rejection({flags, assignment.region.units, violation, lost_saving});
  }
  if (result.untested_count > 0) {
    log_.add_note(std::format(
        "Bisection reached its limit of links, so {} flags were dropped that may not all be at "
        "fault. A larger BUDGET raises the limit. The last violation was {}: {}.",
        result.untested_count, get_check_name(result.last_violation->kind),
        result.last_violation->message));
  }
  return std::move(result.config);
}

TuningConfig ChangeValidator::apply_if_smaller(const TuningConfig& base,
                                               const TuningConfig& changes) {
  TuningConfig config = apply_valid_changes(base, changes);
  return objective_.is_better(config, base) ? config : base;
}

ValidatedConfig ChangeValidator::estimate_valid_changes(const TuningConfig& base,
                                                        const TuningConfig& changes,
                                                        const ReducedSources& sources,
                                                        int max_links) {
  return bisect(
      base, changes,
      {[&](const TuningConfig& config) {
         return discard_report(validator_.validate_static(sources.lower(config)));
       },
       [&](const TuningConfig& config) { return objective_.score(sources.lower(config)); }},
      max_links);
}

}  // namespace smartest
