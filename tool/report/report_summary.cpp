// The closing summary. It stays short whatever the target's size: the page has the full lists.

#include <algorithm>
#include <format>

#include "report/breakdown.h"
#include "report/next_steps.h"
#include "report/report.h"
#include "report/wording.h"

namespace smartest {
namespace {

constexpr std::size_t max_listed_rejections = 6;
constexpr std::size_t max_listed_roots = 3;
constexpr std::size_t max_listed_libraries = 4;
constexpr std::size_t max_listed_parts = 8;  // Of files or imports, when there was no search.

std::string format_size_row(std::string_view label, const Sizes& sizes,
                            const std::string& remark = "") {
  return std::format("  {:<16}{:>11}{:>11}{}", label, format_with_commas(sizes.flash),
                     format_with_commas(sizes.ram), remark.empty() ? "" : "   " + remark);
}

std::vector<std::string> format_size_lines(const Report& report) {
  if (!report.searched) return {};
  std::vector<std::string> lines{std::format("  {:<16}{:>11}{:>11}", "", "flash", "RAM"),
                                 format_size_row("project's flags", report.baseline)};
  if (report.plain_os) lines.push_back(format_size_row("plain -Os", *report.plain_os));
  if (const auto& recipe = report.recipe; recipe && recipe->sizes) {
    lines.push_back(format_size_row("reference flags", *recipe->sizes,
                                    recipe->flags + (recipe->broken.empty() ? "" : ", broken")));
  }
  lines.push_back(format_size_row("tuned", report.tuned, format_reference_comparison(report)));
  if (report.recipe && !report.recipe->broken.empty()) {
    lines.push_back("  " + format_reference_failure(*report.recipe));
  }
  if (report.measured) lines.push_back("  " + format_measurement(*report.measured));
  return lines;
}

std::string format_change_line(std::string_view label, std::int64_t before, std::int64_t after) {
  return std::format(
      "  {}: {} -> {} ({})", label, format_with_commas(before), format_with_commas(after),
      format_percent_change(static_cast<double>(before), static_cast<double>(after)));
}

std::vector<std::string> format_stack_lines(const Report& report) {
  auto depths = report.stack_depths;
  if (depths.empty()) return {};
  // The deepest root, then those that grew most.
  std::ranges::stable_sort(depths, std::greater{}, &Report::StackDepth::after);
  std::stable_sort(depths.begin() + 1, depths.end(), [](const auto& one, const auto& other) {
    return one.after - one.before > other.after - other.before;
  });
  depths.resize(std::min(depths.size(), max_listed_roots));
  std::vector<std::string> lines{"Bytes of stack on the deepest call path:"};
  for (const auto& [root, before, after, remark] : depths) {
    lines.push_back(format_change_line("from " + demangle(root), before, after) +
                    (remark.empty() ? "" : ", " + remark));
  }
  return lines;
}

std::vector<std::string> format_execution_lines(const Report& report) {
  if (!report.execution) return {};
  const Report::Execution& run = *report.execution;
  if (!run.why_not_run.empty()) return {format_emulation_coverage(run)};
  return {format_emulation_coverage(run),
          format_change_line("instructions", run.instructions_before, run.instructions_after),
          format_change_line("bytes of stack", run.stack_before, run.stack_after)};
}

std::vector<std::string> format_rejected_option_lines(const Report& report) {
  if (report.refusals.empty()) return {};
  auto rejections = report.refusals;
  std::ranges::stable_sort(rejections, std::greater{}, &Report::RejectedOption::cost);
  rejections.resize(std::min(rejections.size(), max_listed_rejections));
  std::vector<std::string> lines{"Refused:"};
  for (const Report::RejectedOption& rejected : rejections) {
    const auto& [flags, file, reason, cost, remedy, check] = rejected;
    std::string text = format_rejection_reason(rejected);
    if (cost) text += "\nCost: " + (*cost > 0 ? format_count(*cost, "byte") : "nothing");
    if (!remedy.empty()) text += "\nRemedy: " + remedy;
    lines.push_back(std::format("  {}{}: {}", flags, file.empty() ? "" : " for " + file,
                                replace_all(text, "\n", "\n    ")));
  }
  if (const auto more = report.refusals.size() - rejections.size(); more > 0) {
    lines.push_back(std::format("  ... and {} more in the report", more));
  }
  return lines;
}

std::vector<std::string> format_class_lines(const Report& report) {
  std::vector<std::string> lines;
  std::vector<std::string> without_saving;
  for (const auto& [name, bytes, remark] : report.classes_off) {
    if (bytes > 0) {
      lines.push_back(std::format("  ALLOW {} would save about {}{}", name,
                                  format_count(bytes, "byte"),
                                  remark.empty() ? "" : ", " + remark));
    } else {
      without_saving.push_back(name);
    }
  }
  if (!without_saving.empty())
    lines.push_back("  nothing to gain from " + join(without_saving, ", "));
  if (!lines.empty()) lines.insert(lines.begin(), "Classes that are off:");
  return lines;
}

using BytesRow = std::pair<std::int64_t, std::string>;

std::string format_bytes_line(std::int64_t bytes, const std::string& description) {
  return std::format("  {:>9}  {}", format_with_commas(bytes), description);
}

// The first few of a list that has the largest first, and one line for the others.
std::vector<std::string> format_listed_lines(std::string heading, const std::vector<BytesRow>& rows,
                                             std::size_t max_row_count) {
  std::vector<std::string> lines{std::move(heading)};
  std::int64_t unlisted = 0;
  for (const auto& [bytes, description] : rows) {
    if (bytes > 0 && lines.size() <= max_row_count) {
      lines.push_back(format_bytes_line(bytes, description));
    } else {
      unlisted += bytes;
    }
  }
  if (lines.size() == 1) return {};
  if (unlisted > 0) lines.push_back(format_bytes_line(unlisted, "the others"));
  return lines;
}

std::vector<std::string> format_file_lines(const Report& report) {
  if (report.searched) return {};
  std::vector<BytesRow> rows;
  for (const Part& part : group_by_file(report)) {
    if (part.file < report.files.size() && !report.files[part.file].name.empty()) {
      rows.emplace_back(part.change.after.flash, part.name);
    }
  }
  return format_listed_lines("Flash of the project's functions and variables:", rows,
                             max_listed_parts);
}

std::vector<std::string> format_library_lines(const Report& report) {
  if (!report.libraries) return {};
  std::vector<BytesRow> rows;
  for (const auto& library : report.libraries->linked)
    rows.push_back({get_total(library).flash, library.name});
  const std::int64_t total = get_total(*report.libraries).flash;
  const double share = 100 * static_cast<double>(total) /
                       static_cast<double>(std::max<std::int64_t>(report.tuned.flash, 1));
  return format_listed_lines(std::format("Prebuilt libraries take {} of flash ({:.0f}%):",
                                         format_count(total, "byte"), share),
                             rows, max_listed_libraries);
}

std::vector<std::string> format_import_lines(const Report& report) {
  if (report.searched || !report.libraries) return {};
  std::vector<BytesRow> rows;
  for (const auto& [symbol, calls, count, freed] : report.libraries->imports) {
    if (calls.empty()) continue;
    rows.push_back(
        {freed.flash, format_reference_chain({calls[0].caller, symbol}, calls[0].place) +
                          (count > 1 ? ", and " + format_count(count - 1, "other use") : "")});
  }
  return format_listed_lines("Flash that would go with a call:", rows, max_listed_parts);
}

std::vector<std::string> format_next_step_lines(const Report& report) {
  std::vector<BytesRow> steps;
  for (const auto& [bytes, description, detail] : collect_next_steps(report)) {
    steps.emplace_back(
        bytes, detail.empty() ? description : std::format("{}\n{:13}{}", description, "", detail));
  }
  return format_listed_lines("Next steps, in bytes of flash (they may overlap):", steps,
                             steps.size());
}

std::vector<std::string> format_fit_lines(const Report& report) {
  return report.fit ? std::vector<std::string>{format_fit(*report.fit)}
                    : std::vector<std::string>{};
}

std::vector<std::string> format_closing_lines(const Report& report, const fs::path& directory) {
  std::vector<std::string> lines;
  lines.reserve(report.notes.size());
  for (const auto& note : report.notes) lines.push_back("Note: " + note);
  if (report.searched) lines.push_back(format_resource_usage(report));
  if (!report.tuning_file.empty()) lines.push_back("Tuning: " + report.tuning_file);
  if (!directory.empty()) lines.push_back("Report: " + (directory / "report.html").string());
  return lines;
}

}  // namespace

std::string format_summary(const Report& report, const fs::path& directory) {
  std::string text = std::format("{}: {}\n", report.target, format_outcome(report));
  for (const std::vector<std::string>& paragraph :
       {format_size_lines(report), format_stack_lines(report), format_execution_lines(report),
        format_rejected_option_lines(report), format_class_lines(report), format_file_lines(report),
        format_library_lines(report), format_import_lines(report),
        format_closing_lines(report, directory), format_next_step_lines(report),
        format_fit_lines(report)}) {
    if (!paragraph.empty()) text += "\n" + join(paragraph, "\n") + "\n";
  }
  return text;
}

}  // namespace smartest
