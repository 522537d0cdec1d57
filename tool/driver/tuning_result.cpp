#include "driver/tuning_result.h"

#include <cmath>
#include <format>
#include <ranges>

#include "config/lowering.h"
#include "report/redactor.h"

namespace smartest {
namespace {

void add_run_summary(const TuningJob& job, const TuningResult& result, Report& report) {
  const Settings& settings = job.settings;
  report.target = job.get_name();
  report.variant = job.variant_directory.filename();
  report.compiler = job.identity.compiler_id + " " + job.identity.compiler_version;
  report.strategy = settings.strategy;
  report.scope = to_string(settings.scope);
  report.objective = to_string(settings.objective);
  report.allow = settings.allow;
  report.budget = settings.budget;
  report.seed = settings.seed;
  report.compiles = result.counters.compiles;
  report.links = result.counters.links;
  report.cache_hits = result.counters.cache_hits;
  report.failed_candidates = result.counters.failures;
  report.test_runs = result.test_run_count;
  report.seconds = result.seconds;
  report.compiler_seconds = result.compiler_seconds;
  report.cpu_seconds = result.cpu_seconds;
}

// Empty if the flags are for the link, or were rejected for several units and kept for none.
std::string describe_rejected_units(const TuningLog::RejectedOption& rejection,
                                    const TuningTarget& target, const TuningConfig& config) {
  const TranslationUnits& units = rejection.units;
  const bool is_kept_elsewhere = std::ranges::any_of(config, [&](const OptionAssignment& kept) {
    return !kept.region.is_image() && lower_assignment(kept) == rejection.flags;
  });
  if (units.empty() || (units.size() > 2 && !is_kept_elsewhere)) return "";
  const std::string& first = target.names.at(units[0]);
  if (units.size() == 1) return first;
  return first + " and " +
         (units.size() == 2 ? target.names.at(units[1])
                            : std::format("{} other files", units.size() - 1));
}

void add_log(const TuningJob& job, const TuningResult& result, Report& report) {
  const TuningLog& log = result.log;
  report.notes = log.notes;
  report.search_skipped_reason = log.search_skipped_reason;
  report.search_compiles = log.search_compile_count;
  report.surrogate_rmse = log.surrogate_rmse;
  for (const auto [builds, cost] : log.curve) report.curve.push_back({builds, cost});
  for (const TuningLog::RejectedOption& rejection : log.rejections) {
    Report::RejectedOption& row = report.refusals.emplace_back();
    row.flags = join(rejection.flags);
    row.file = describe_rejected_units(rejection, job.target, result.config);
    row.check = get_check_name(rejection.violation.kind);
    row.reason = rejection.violation.message;
    row.remedy = rejection.violation.remedy;
    if (rejection.lost_saving && is_size_objective(job.settings.objective))
      row.cost = std::llround(*rejection.lost_saving);
  }
}

void add_sizes(const TuningJob& job, const TuningResult& result, Report& report) {
  const ImageAnalysis& analysis = result.analysis;
  report.baseline = analysis.baseline.measured.sizes;
  report.tuned = analysis.tuned.measured.sizes;
  if (const Overflow& overflow = analysis.baseline.overflow; overflow.bytes > 0)
    report.fit = {overflow.bytes, analysis.tuned.overflow.bytes, overflow.regions};
  for (const auto& [keyword, size, limit] :
       {std::tuple("MAX_FLASH", analysis.flashed_size.value_or(0), job.settings.max_flash),
        {"MAX_RAM", report.tuned.ram, job.settings.max_ram}}) {
    if (limit && size > *limit) {
      report.notes.push_back(std::format("It is {} bytes over {}, so smartest-verify will fail.",
                                         format_with_commas(size - *limit), keyword));
    }
  }
  report.libraries = analysis.libraries;
  report.files = analysis.files;
  for (const auto& [unit, file] : std::views::zip(job.target.units, report.files)) {
    for (const UnitMap<std::string>* remarks : {&result.log.remarks, &job.target.skip_reasons}) {
      if (remarks->contains(unit)) file.remark = remarks->at(unit);
    }
  }
}

void add_flags(const TuningTarget& target, const TuningConfig& config, Report& report) {
  report.link_flags = lower_config(config).link;
  std::map<std::string, std::size_t> row_by_shared_option;
  std::map<std::string, int> unit_count_by_level;
  auto& rows = report.worth;
  for (const OptionAssignment& assignment : config) {
    const Arguments flags = lower_assignment(assignment);
    if (flags.empty()) continue;
    if (assignment.option == kLevelOption && !assignment.region.is_image())
      ++unit_count_by_level[flags[0]];
    if (!assignment.marginal_saving) continue;
    if (!assignment.is_shared) {
      rows.push_back(
          {join(flags), target.names.at(assignment.get_unit()), *assignment.marginal_saving});
    } else if (const auto [row, is_new] =
                   row_by_shared_option.emplace(assignment.option, rows.size());
               is_new) {
      rows.push_back({join(flags), "", *assignment.marginal_saving});
    } else if (!rows[row->second].flag.contains(join(flags))) {
      rows[row->second].flag += " " + join(flags);
    }
  }
  for (const auto& [level, unit_count] : unit_count_by_level) {
    report.notes.push_back(
        std::format("The optimisation level changes from {} to {} in {} of {} files.", target.level,
                    level, unit_count, target.tuned.size()));
  }
}

void add_validation(const ValidationReport& validation, Report& report) {
  report.grown_frames = validation.grown_frames;
  for (const StackDepth& depth : validation.stack_depths)
    report.stack_depths.push_back({depth.root, depth.before, depth.after});
  if (const std::optional<EmulationResult>& run = validation.emulation) {
    report.execution = {run->unsupported_reason,
                        run->code_bytes_run,
                        run->code_bytes,
                        run->functions_not_run,
                        static_cast<int>(run->scenarios),
                        run->instructions_before,
                        run->instructions_after,
                        run->stack_before,
                        run->stack_after,
                        run->limit};
  }
}

}  // namespace

Report create_report(const TuningJob& job, const TuningResult& result) {
  Report report;
  add_run_summary(job, result, report);
  add_log(job, result, report);
  add_sizes(job, result, report);
  add_flags(job.target, result.config, report);
  add_validation(result.validation, report);
  report.measured = result.benchmark;
  const ReferenceFlagsResult& reference = result.reference_flags;
  report.plain_os = reference.plain_os_sizes;
  if (!reference.description.empty())
    report.recipe = {reference.description, reference.sizes, reference.violation};
  for (const auto& [name, bytes, remark] : result.class_estimates)
    report.classes_off.push_back({name, bytes, remark});
  redact_report(report, result.analysis.sensitive_values);
  return report;
}

}  // namespace smartest
