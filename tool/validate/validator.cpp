#include "validate/validator.h"

#include <cmath>
#include <format>

#include "build/artifact_files.h"
#include "config/unsound_flags.h"
#include "support/error.h"

namespace smartest {
namespace {

std::unexpected<Violation> fail_check(Violation::Kind kind, std::string message,
                                      std::string remedy = "") {
  return std::unexpected(
      Violation{.kind = kind, .message = std::move(message), .remedy = std::move(remedy)});
}

}  // namespace

CheckResult check_memory_usage(const ActionResult& image, const ActionOutput& baseline,
                               Objective objective) {
  if (!image) return std::unexpected(describe_build_failure("it", image.error()));
  const std::int64_t ram_growth = image->measured.sizes.ram - baseline.measured.sizes.ram;
  if (objective == Objective::kFlash && ram_growth > 0) {
    return fail_check(Violation::Kind::ram_growth,
                      std::format("static RAM grows by {} bytes", ram_growth));
  }
  if (image->overflow.bytes > baseline.overflow.bytes) {
    return fail_check(Violation::Kind::memory_overflow,
                      "it overflows " + image->overflow.regions + " further");
  }
  return {};
}

Validator::Validator(const TuningTarget& target, Executor& executor, const Build& baseline,
                     ValidationSettings settings, BenchmarkRunner* benchmark)
    : target_(target),
      executor_(executor),
      baseline_(baseline),
      settings_(std::move(settings)),
      benchmark_(benchmark) {
  for (const auto& [linked, image] : baseline.images) {
    if (!image) throw Error("cannot link '{}' for validation:\n{}", linked->name, image.error());
  }
  settings_.static_checks.constraints = target.constraints;
  for (const auto& [linked, artifacts] : baseline.artifacts) {
    static_checkers_.emplace(linked, StaticChecker(artifacts, settings_.static_checks));
    for (const TranslationUnit* unit : get_units(*linked))
      unit_by_link_name_[{linked, get_link_name(executor.get_graph(), baseline, *linked, *unit)}] =
          unit;
  }
  results_[FlagOverlay{}] = {};
  if (settings_.test) check_test_on_baseline();
}

void Validator::check_test_on_baseline() {
  UserCommand& test = *settings_.test;
  test_run_count_ += 2;
  const JobResult result = test.run(executor_.build({}, kForRunning));
  // An image that does not fit cannot be loaded. The first one that fits will be tested.
  skips_test_on_overflow_ = !result.ok() && executor_.get_baseline().overflow.bytes > 0;
  if (!result.ok() && !skips_test_on_overflow_) {
    throw Error(
        "TEST {} on the project's own build, so it cannot validate a candidate. Fix it first: "
        "{}\n{}",
        result.timed_out ? "exceeds TEST_TIMEOUT" : "fails", test.format_command(),
        result.format_messages());
  }
  if (test.run(executor_.build({}, kWithoutTarget)).ok()) {
    throw Error(
        "TEST passes with the candidate missing, so it tests nothing: {}\nHave it run '{}', or a "
        "program that links it, named as $<TARGET_FILE:name>.",
        test.format_command(), target_.cmake_target->name);
  }
}

const ValidationResult& Validator::validate(const FlagOverlay& overlay) {
  if (const auto known = results_.find(overlay); known != results_.end()) return known->second;
  return results_[overlay] =
             run_checks(overlay, {&Validator::check_options, &Validator::check_sizes,
                                  &Validator::check_structure, &Validator::check_emulation,
                                  &Validator::check_test, &Validator::check_slowdown});
}

ValidationResult Validator::validate_static(const FlagOverlay& overlay) {
  return run_checks(
      overlay, {&Validator::check_options, &Validator::check_sizes, &Validator::check_structure});
}

ValidationResult Validator::run_checks(const FlagOverlay& overlay,
                                       std::initializer_list<Check> checks) {
  Candidate candidate{overlay, executor_.build(overlay, kForValidation)};
  for (const Check check : checks) {
    CheckResult result = (this->*check)(candidate);
    if (result) continue;
    Violation& violation = result.error();
    if (violation.remedy.empty()) violation.remedy = get_default_remedy(violation.kind);
    return std::unexpected(std::move(violation));
  }
  return std::move(candidate.report);
}

// The search spaces omit unsound values, but a subset of a sound configuration can be unsound:
// under LTO, a level may depend on a link flag.
CheckResult Validator::check_options(Candidate& candidate) {
  for (const auto& [unit, flags] : candidate.overlay.flags) {
    if (const auto reason = find_unsound_flag(executor_.scanner.get_compiler(*unit), *unit, flags,
                                              *target_.cmake_target, candidate.overlay.link)) {
      return std::unexpected(Violation{
          .kind = Violation::Kind::unsound_option, .message = *reason, .suspect_units = {unit}});
    }
    if (const auto barrier = target_.constraints.lto_barriers.find(unit);
        barrier != target_.constraints.lto_barriers.end() && enables_lto(flags)) {
      return std::unexpected(Violation{.kind = Violation::Kind::lost_barrier,
                                       .message = barrier->second + ", so it must stay out of LTO",
                                       .suspect_units = {unit}});
    }
  }
  return {};
}

// The link for validation has the same sizes as the project's own, which saves a second link.
CheckResult Validator::check_sizes(Candidate& candidate) {
  return check_memory_usage(candidate.build.images.at(target_.cmake_target),
                            executor_.get_baseline(), settings_.objective);
}

// Reports the first violation, with the symbols and suspect units of all of them.
CheckResult Validator::check_structure(Candidate& candidate) {
  std::optional<Violation> first;
  for (const Target* linked : candidate.build.targets) {
    const bool is_tuned_target = linked == target_.cmake_target;
    const std::string name = is_tuned_target ? "it" : "'" + linked->name + "'";
    if (const ActionResult& image = candidate.build.images.at(linked); !image)
      return std::unexpected(describe_build_failure(name, image.error()));
    if (!static_checkers_.contains(linked)) continue;
    StaticCheckResult result =
        static_checkers_.at(linked).check(candidate.build.artifacts.at(linked));
    if (is_tuned_target)
      candidate.report = {std::move(result.grown_frames), std::move(result.stack_depths)};
    for (const Violation& violation : result.violations) {
      if (!first)
        first = {violation.kind, (is_tuned_target ? "" : "in " + name + ", ") + violation.message};
      if (is_tuned_target) first->symbols.append_range(violation.symbols);
      if (first->inlined_functions.empty()) first->inlined_functions = violation.inlined_functions;
      for (const std::string& object : violation.objects) {
        const auto unit = unit_by_link_name_.find({linked, object});
        if (unit != unit_by_link_name_.end()) first->suspect_units.push_back(unit->second);
      }
    }
  }
  if (first) return std::unexpected(std::move(*first));
  return {};
}

const std::expected<EmulationCheck, std::string>& Validator::get_emulation() {
  if (emulation_) return *emulation_;
  if (!settings_.emulate) return emulation_.emplace(std::unexpect, "EMULATE is off");
  if (target_.cmake_target->kind != TargetKind::kExecutable)
    return emulation_.emplace(std::unexpect, "it is a library");
  const LinkArtifacts& artifacts = baseline_.artifacts.at(target_.cmake_target);
  std::set<std::string> functions;
  for (const LinkArtifacts::Object& object : artifacts.objects) {
    const TranslationUnit* unit = unit_by_link_name_.at({target_.cmake_target, object.link_name});
    if (target_.skip_reasons.contains(unit)) continue;
    for (const SymbolSize& symbol : measure(object.file).symbols) {
      units_by_symbol_.emplace(symbol.name, unit);
      if (symbol.is_function) functions.insert(symbol.name);
    }
  }
  return emulation_.emplace(EmulationCheck::create(artifacts.image, executor_.cache, settings_.seed,
                                                   {std::from_range, functions}));
}

CheckResult Validator::check_emulation(Candidate& candidate) {
  const auto& emulation = get_emulation();
  if (!emulation) return {};
  EmulationResult& result = candidate.report.emulation.emplace(
      emulation->compare(candidate.build.artifacts.at(target_.cmake_target).image));
  if (!result.unsupported_reason.empty()) {
    return fail_check(Violation::Kind::emulation,
                      "it cannot be emulated as the baseline can: " + result.unsupported_reason,
                      "If the emulator is at fault, set EMULATE off and give a TEST.");
  }
  const Violation::Kind kind = result.kind == "handler-latency" ? Violation::Kind::handler_latency
                               : result.kind == "alignment"     ? Violation::Kind::misaligned_buffer
                               : result.kind == "critical-section"
                                   ? Violation::Kind::critical_section
                                   : Violation::Kind::emulation;
  // The user's own speed limit replaces the default one.
  if (kind == Violation::Kind::handler_latency && settings_.max_slowdown_percent)
    result.mismatch.clear();
  if (result.mismatch.empty()) return {};
  Violation violation{kind, result.mismatch};
  for (const std::string& symbol : result.symbols) {
    for (auto [entry, end] = units_by_symbol_.equal_range(symbol); entry != end; ++entry)
      violation.suspect_units.push_back(entry->second);
  }
  return std::unexpected(std::move(violation));
}

CheckResult Validator::check_test(Candidate& candidate) {
  if (!settings_.test ||
      (skips_test_on_overflow_ &&
       executor_.measure(candidate.overlay).value_or(ActionOutput{}).overflow.bytes > 0))
    return {};
  ++test_run_count_;
  const JobResult result = settings_.test->run(executor_.build(candidate.overlay, kForRunning));
  if (result.timed_out) {
    return fail_check(Violation::Kind::test, "TEST does not finish in time",
                      "If it is only slow, raise TEST_TIMEOUT.");
  }
  if (result.ok()) return {};
  return fail_check(Violation::Kind::test,
                    std::format("TEST fails with exit code {}", result.code));
}

CheckResult Validator::check_slowdown(Candidate& candidate) {
  const std::optional<double> limit = settings_.max_slowdown_percent;
  if (!limit) return {};
  const double cost =
      benchmark_->measure_cost(candidate.overlay, executor_.measure(candidate.overlay));
  if (std::isinf(cost)) {
    return fail_check(Violation::Kind::slowdown, "MEASURE fails",
                      std::string(get_default_remedy(Violation::Kind::test)));
  }
  const double slowdown = 100 * (cost / benchmark_->get_baseline_cost() - 1);
  if (slowdown <= *limit) return {};
  return fail_check(Violation::Kind::slowdown,
                    std::format("it is {:.1f}% slower, and MAX_SLOWDOWN is {}%", slowdown, *limit));
}

}  // namespace smartest
