// report.html. Everything is in the markup, so the page reads without scripts; its script only
// sorts and filters.
#include <cmath>
#include <format>

#include "report/breakdown.h"
#include "report/chart.h"
#include "report/next_steps.h"
#include "report/page_parts.h"
#include "report/report.h"
#include "report/report_bytes.h"
#include "report/report_libraries.h"
#include "report/report_style.h"
#include "report/treemap.h"
#include "report/wording.h"

namespace smartest {
namespace {

std::string format_flag_scope(const std::string& file) {
  return file.empty() ? "the whole image" : file;
}

Html render_memory_card(const Report& report, const char* title, std::int64_t Sizes::* memory) {
  const std::int64_t before = report.baseline.*memory;
  const std::int64_t after = report.tuned.*memory;
  const auto line = [after](const std::string& label, std::int64_t bytes) {
    const char* style = after < bytes ? "less" : "more";
    return html(R"(<tr><td>{}</td>{}<td class="n {}">{}</td></tr>)", label,
                render_number_cell(format_with_commas(bytes)), after == bytes ? "" : style,
                format_percent_change(static_cast<double>(bytes), static_cast<double>(after)));
  };
  Html lines = report.searched ? line("Project's flags", before) : Html{};
  if (report.plain_os) lines += line("Plain -Os", *report.plain_os.*memory);
  if (const auto& recipe = report.recipe; recipe && recipe->sizes) {
    lines += line("Plain " + recipe->flags + (recipe->broken.empty() ? "" : " (broken)"),
                  *recipe->sizes.*memory);
  }
  return html(R"(<div class="card"><h3>{}{}</h3><strong>{}</strong> bytes<table>{}</table></div>)",
              title, report.searched ? ", tuned" : "", format_with_commas(after), lines);
}

Html render_page_header(const Report& report) {
  Html paragraphs;
  if (report.fit) {
    paragraphs += html(R"(<p class="result {}">{}</p>)",
                       report.fit->over_after > 0 ? "more" : "less", format_fit(*report.fit));
  }
  if (report.measured) paragraphs += html("<p>{}</p>", format_measurement(*report.measured));
  if (report.recipe && !report.recipe->broken.empty()) {
    paragraphs += html(R"(<p class="note">{}</p>)", format_reference_failure(*report.recipe));
  }
  for (const auto& note : report.notes) paragraphs += html(R"(<p class="note">{}</p>)", note);
  return html(R"(<header><p class="lead">Smartest report · {}</p><h1>{}: {}</h1>)"
              R"(<div class="cards">{}{}</div>{}</header>)",
              report.variant, report.target, format_outcome(report),
              render_memory_card(report, "Flash", &Sizes::flash),
              render_memory_card(report, "Static RAM", &Sizes::ram), paragraphs);
}

Html render_next_steps_section(const Report& report) {
  Html rows;
  for (const auto& [bytes, what, detail] : collect_next_steps(report)) {
    rows += html("<tr><td>{}<div><small>{}</small></div></td>{}</tr>\n", what, detail,
                 render_number_cell(format_with_commas(bytes)));
  }
  return render_section("Next steps", "The largest savings that are left. They may overlap.",
                        render_table({"", "#Flash"}, rows));
}

Html render_curve_section(const Report& report) {
  Chart chart{"builds", get_cost_unit(report)};
  for (const auto& [builds, cost] : report.curve) chart.marks.push_back({double(builds), cost});
  if (report.objective == "flash") {
    const auto baseline = static_cast<double>(report.baseline.flash);
    chart.levels.push_back({"project's flags", baseline});
    if (report.plain_os && report.plain_os->flash != report.baseline.flash) {
      chart.levels.push_back({"plain -Os", static_cast<double>(report.plain_os->flash)});
    }
  }
  return render_section(
      "The search",
      "The best so far, as estimated before the final link. If the curve is still "
      "falling at its end, a larger BUDGET is likely to pay.",
      draw_chart(std::move(chart)));
}

Html render_pareto_section(const Report& report) {
  if (!report.measured) return {};
  const char* unit = report.measured->timed ? "seconds" : "units of MEASURE";
  Chart chart{"bytes of flash", unit, {}, {{"project's flags", report.measured->baseline}}};
  Html rows;
  for (const auto& [flash, cost, chosen] : report.measured->front) {
    chart.marks.push_back({static_cast<double>(flash), cost, chosen});
    rows +=
        html("<tr><td>{}</td>{}{}{}</tr>\n", chosen ? "chosen" : "",
             render_number_cell(format_with_commas(flash)), render_number_cell(format_cost(cost)),
             render_number_cell(format_percent_change(report.measured->baseline, cost)));
  }
  return render_section(
      "Size against speed",
      "The measured images that no other beats in both. The large dot was chosen.",
      html("{}{}", draw_chart(std::move(chart)),
           render_table({"", "#Flash", "#MEASURE", "#Change"}, rows)));
}

std::string format_marginal_saving(double worth) {
  return std::isfinite(worth) ? format_cost(worth) : "needed";
}

Html render_flag_uses(const FlagTotal& total) {
  if (total.uses.size() == 1) return html("{}", format_flag_scope(total.uses[0].file));
  Html uses;
  for (const auto& use : total.uses) {
    uses += html("<div>{} <small>{}</small></div>", format_flag_scope(use.file),
                 format_marginal_saving(use.worth));
  }
  return html("<details><summary>{} files</summary>{}</details>", total.uses.size(), uses);
}

Html render_marginal_savings_section(const Report& report) {
  Html rows;
  for (const FlagTotal& total : group_savings_by_flag(report)) {
    rows += html("<tr><td><code>{}</code></td><td>{}</td>{}</tr>\n", total.flag,
                 render_flag_uses(total), render_number_cell(format_marginal_saving(total.worth)));
  }
  return render_section(
      "Marginal saving of each flag",
      std::format("The increase in {} when only this flag is removed. Flags interact, so "
                  "the column need not add up to the saving.",
                  get_cost_unit(report)),
      render_scroll_box(rows.markup.empty() ? html("<p>No flag was measured.</p>")
                                            : render_table({"Flag", "Where", "#Saving"}, rows)));
}

// For figures where more is worse.
Html render_change_cells(std::int64_t before, std::int64_t after) {
  const char* style = after < before ? "less" : "more";
  return html(R"({}{}<td class="n {}">{}</td>)", render_number_cell(format_with_commas(before)),
              render_number_cell(format_with_commas(after)), after == before ? "" : style,
              format_signed(after - before));
}

Html render_depths_section(const Report& report) {
  Html rows;
  for (const auto& [root, before, after, remark] : report.stack_depths) {
    rows += html("<tr><td><code>{}</code> <small>{}</small></td>{}</tr>\n", demangle(root), remark,
                 render_change_cells(before, after));
  }
  return render_section(
      "Stack depth", "Bytes on the deepest call path from each root.",
      render_scroll_box(render_table({"Root", "#Before", "#After", "#Change"}, rows)));
}

Html render_execution_section(const Report& report) {
  if (!report.execution) return {};
  const Report::Execution& run = *report.execution;
  Html body = html("<p>{}</p>", format_emulation_coverage(run));
  if (run.why_not_run.empty()) {
    body += render_table({"", "#Before", "#After", "#Change"},
                         html("<tr><td>Instructions</td>{}</tr><tr><td>Bytes of stack</td>{}</tr>",
                              render_change_cells(run.instructions_before, run.instructions_after),
                              render_change_cells(run.stack_before, run.stack_after)));
  }
  Html names;
  for (const auto& name : run.functions_not_run)
    names += html("<div><code>{}</code></div>", demangle(name));
  if (!names.markup.empty()) {
    body += html("<details><summary>Functions that never ran</summary>{}</details>", names);
  }
  return render_section("Differential emulation", "Only code that ran was compared.", body);
}

Html render_frames_section(const Report& report) {
  Html rows;
  for (const auto& [function, before, after] : report.grown_frames) {
    rows += html("<tr><td><code>{}</code></td>{}</tr>\n", demangle(function),
                 render_change_cells(before, after));
  }
  return render_section(
      "Stack frames that grew", "Each function's own frame in bytes, without its callees'.",
      rows.markup.empty() ? html("<p>None.</p>")
                          : render_table({"Function", "#Before", "#After", "#Change"}, rows));
}

Html render_rejected_options_section(const Report& report) {
  Html rows;
  for (const Report::RejectedOption& rejected : report.refusals) {
    const auto& [flags, file, reason, cost, remedy, check] = rejected;
    rows += html("<tr><td><code>{}</code></td><td>{}</td><td class=\"why\">{}{}</td>{}</tr>\n",
                 flags, format_flag_scope(file), format_rejection_reason(rejected),
                 remedy.empty() ? "" : "\nRemedy: " + remedy,
                 render_number_cell(cost ? format_with_commas(*cost) : ""));
  }
  return render_section(
      "Refused", "Flags that were rejected because the image failed a check with them.",
      rows.markup.empty() ? html("<p>None.</p>")
                          : render_table({"Flags", "Where", "Why", "#Bytes lost"}, rows));
}

Html render_classes_section(const Report& report) {
  Html rows;
  for (const auto& [name, bytes, remark] : report.classes_off) {
    rows += html("<tr><td><code>ALLOW {}</code> {}</td>{}</tr>\n", name, remark,
                 render_number_cell(bytes > 0 ? format_with_commas(bytes) : "nothing"));
  }
  return render_section("What the classes that are off would save",
                        "Estimates from one build each.", render_table({"Class", "#Bytes"}, rows));
}

Html render_run_section(const Report& report) {
  const std::vector<std::pair<const char*, std::string>> settings{
      {"Compiler", report.compiler},
      {"Search", std::format("STRATEGY {} SCOPE {} OBJECTIVE {} BUDGET {} SEED {}", report.strategy,
                             report.scope, report.objective, report.budget, report.seed)},
      {"Allowed classes", join(report.allow)},
      {"Link flags", join(report.link_flags)},
      {"Written to", report.tuning_file}};
  Html rows;
  for (const auto& [name, value] : settings) {
    if (!value.empty()) rows += html("<tr><td>{}</td><td><code>{}</code></td></tr>\n", name, value);
  }
  return render_section("This run", format_resource_usage(report), html("<table>{}</table>", rows));
}

Html render_search_sections(const Report& report) {
  Html body = render_curve_section(report);
  body += render_pareto_section(report);
  body += render_section("Largest changes",
                         "Bytes of flash before and after, then static RAM. The compiler's clones "
                         "count with their function; one that was inlined falls to zero.",
                         render_changed_symbols_table(report));
  body += render_marginal_savings_section(report);
  return body;
}

Html render_check_sections(const Report& report) {
  Html body = render_execution_section(report);
  body += render_depths_section(report);
  body += render_frames_section(report);
  body += render_rejected_options_section(report);
  body += render_classes_section(report);
  body += render_run_section(report);
  return body;
}

}  // namespace

std::string format_report_html(const Report& report) {
  Html body = render_page_header(report);
  body += render_next_steps_section(report);
  body +=
      render_section("Where the flash goes",
                     "Area is bytes: the project's files in blue, prebuilt libraries in orange. "
                     "Point at a library's member to see what pulls it in.",
                     render_treemap(report));
  if (report.searched) body += render_search_sections(report);
  body += render_section("By directory", "Each directory's own files.",
                         render_directories_table(report));
  body += render_section(
      "By file and function", "Open a file for its flags and symbols. Click a heading to sort.",
      html(R"(<input type="search" placeholder="Filter by file, symbol or flag" )"
           R"(aria-label="Filter" hidden>{})",
           render_files_table(report)));
  body += render_library_sections(report);
  if (report.searched) body += render_check_sections(report);
  return html(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · Smartest</title><style>{}</style></head>
<body><main class="{}">{}</main><script>{}</script></body></html>
)",
              report.target, Html{report_css}, report.searched ? "" : "unsearched", body,
              Html{report_script})
      .markup;
}

}  // namespace smartest
