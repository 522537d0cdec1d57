#include "report/report_libraries.h"

#include "report/breakdown.h"
#include "report/page_parts.h"
#include "report/wording.h"

namespace smartest {
namespace {

Html render_flash_and_ram_cells(const Sizes& sizes) {
  return html("{}{}", render_number_cell(format_with_commas(sizes.flash)),
              render_number_cell(sizes.ram == 0 ? "" : format_with_commas(sizes.ram)));
}

Html render_advice_section(const Report::Libraries& libraries) {
  Html rows;
  for (const Report::Advice& advice : libraries.advice) {
    rows += html(
        "<tr><td>{}<div><small><code>{}</code></small></div></td><td>{}<div><small>{}</small></"
        "div></td>{}</tr>\n",
        advice.title, format_reference_chain(advice.chain, advice.place), advice.remedy,
        format_measurement_basis(advice), render_flash_and_ram_cells(advice.saved));
  }
  return render_section(
      "What the libraries are used for",
      "These changes alter what the program does, so none is ever applied. Causes "
      "share code, so their savings do not add up.",
      render_table({"Cause", "To do without it", "#Flash saved", "#RAM"}, rows));
}

Html render_members_table(const Report::Library& library) {
  Html rows;
  for (const Report::Member& member : library.members) {
    rows += html(
        "<tr><td><code>{}</code></td>{}<td><code>{}</code>{}</td>{}</tr>\n", member.name,
        render_flash_and_ram_cells(member.sizes),
        format_reference_chain(member.chain, member.place),
        member.shared ? html(" <small>and others</small>") : Html{},
        render_number_cell(member.freed.flash == 0 ? "" : format_with_commas(member.freed.flash)));
  }
  return render_scroll_box(
      render_table({"Member", "#Flash", "#RAM", "Pulled in by", "#Goes with that call"}, rows));
}

Html render_members_section(const Report& report, const Report::Libraries& libraries) {
  if (libraries.linked.empty()) return {};
  Html rows, members;
  const auto add_row = [&](const std::string& name, const Sizes& sizes) {
    rows += html("<tr><td>{}</td>{}</tr>\n", name, render_flash_and_ram_cells(sizes));
  };
  add_row("The project's sources", libraries.own);
  for (const Report::Library& library : libraries.linked) {
    add_row(library.name, get_total(library));
    members += html("<details><summary><code>{}</code> <small>{}</small></summary>{}</details>\n",
                    library.name, format_count(std::ssize(library.members), "member"),
                    render_members_table(library));
  }
  add_row("The linker: padding, stubs, tables, reserved stack and heap",
          report.tuned - libraries.own - get_total(libraries));
  add_row("Total", report.tuned);
  return render_section("By library and member",
                        "From the linker's map. Open a library to see what pulls in each member.",
                        html("{}{}", render_table({"", "#Flash", "#RAM"}, rows), members));
}

Html render_callers(const Report::Import& import) {
  Html calls;
  for (const auto& [caller, location] : import.calls) {
    calls += html("<div><code>{}</code> <small>{}</small></div>", demangle(caller), location);
  }
  if (import.call_count == 1) return calls;
  if (const auto more = import.call_count - std::ssize(import.calls); more > 0) {
    calls += html("<div><small>and {} more</small></div>", more);
  }
  return html("<details><summary>{} references</summary>{}</details>", import.call_count, calls);
}

Html render_imports_section(const Report::Libraries& libraries) {
  Html rows;
  for (const Report::Import& import : libraries.imports) {
    rows += html("<tr><td><code>{}</code></td><td>{}</td>{}</tr>\n", demangle(import.symbol),
                 render_callers(import), render_flash_and_ram_cells(import.freed));
  }
  return render_section(
      "Calls into the libraries",
      "The libraries' bytes that would go if every use of one symbol went. What "
      "another symbol needs too is not counted.",
      render_scroll_box(render_table({"Symbol", "Used by", "#Flash", "#RAM"}, rows)));
}

}  // namespace

Html render_library_sections(const Report& report) {
  if (!report.libraries) return {};
  return html("{}{}{}", render_advice_section(*report.libraries),
              render_members_section(report, *report.libraries),
              render_imports_section(*report.libraries));
}

}  // namespace smartest
