#include "report/report_bytes.h"

#include <algorithm>

#include "report/breakdown.h"
#include "report/wording.h"

namespace smartest {
namespace {

constexpr std::size_t max_listed_shrunk = 12;
constexpr std::size_t max_listed_grown = 6;

Html render_change_cell(std::int64_t change) {
  if (change == 0) return html("<b></b>");
  return html(R"(<b class="{}">{}</b>)", change < 0 ? "less" : "more", format_signed(change));
}

std::int64_t get_max_flash(const std::vector<Part>& parts) {
  std::int64_t bytes = 1;
  for (const auto& [name, change, file] : parts) {
    bytes = std::max({bytes, change.before.flash, change.after.flash});
  }
  return bytes;
}

// The bytes that stayed, then those that went or came.
Html render_size_bar(const Change& change, std::int64_t full_width) {
  if (full_width == 0) return html("<u></u>");
  const auto width = [&](std::int64_t bytes) {
    return 100.0 * static_cast<double>(std::max<std::int64_t>(bytes, 0)) /
           static_cast<double>(full_width);
  };
  return html(R"(<u><i style="width:{:.1f}%"></i><i class="{}" style="width:{:.1f}%"></i></u>)",
              width(std::min(change.before.flash, change.after.flash)),
              change.flash() < 0 ? "less" : "more", width(std::abs(change.flash())));
}

Html render_size_cells(const Html& label, const Change& change, std::int64_t full_width) {
  return html("<span>{}</span>{}<b>{}</b><b>{}</b>{}<b>{}</b>{}", label,
              render_size_bar(change, full_width), format_with_commas(change.before.flash),
              format_with_commas(change.after.flash), render_change_cell(change.flash()),
              change.after.ram == 0 ? "" : format_with_commas(change.after.ram),
              render_change_cell(change.ram()));
}

Html render_part_row(const Part& part, std::int64_t full_width,
                     const std::string& annotation = "") {
  Html label = html("<code>{}</code>", part.name);
  if (!annotation.empty()) label += html(" <small>{}</small>", annotation);
  return html("<div class=\"row\">{}</div>\n", render_size_cells(label, part.change, full_width));
}

Html render_bytes_table(const char* first_column, const Html& rows, const Report& report) {
  Html head = html("<span><button>{}</button></span><u></u>", first_column);
  for (const char* column :
       {"Before", report.searched ? "After" : "Flash", "Change", "RAM", "Change"}) {
    head += html("<b><button>{}</button></b>", column);
  }
  return html(R"(<div class="bytes"><div class="row head">{}</div><div class="rows">{}</div>)"
              R"(<div class="row total">{}</div></div>)",
              head, rows, render_size_cells(html("Total"), {report.baseline, report.tuned}, 0));
}

Html render_file_contents(const Report& report, std::size_t index) {
  const Report::File& file = report.files[index];
  Html contents;
  if (!file.remark.empty()) contents += html("<p>{}</p>", file.remark);
  if (!file.flags.empty()) contents += html("<p>Flags: <code>{}</code></p>", join(file.flags));
  const auto symbols = group_by_symbol(report, index);
  const std::int64_t full_width = get_max_flash(symbols);
  Html rows;
  for (const Part& symbol : symbols) rows += render_part_row(symbol, full_width);
  return html(R"({}<div class="rows">{}</div>)", contents, rows);
}

std::string format_file_annotation(const Report& report, const Report::File& file) {
  std::vector<std::string> words;
  if (!file.target.empty() && file.target != report.target) words.push_back("in " + file.target);
  if (!file.flags.empty()) words.push_back(format_count(std::ssize(file.flags), "flag"));
  if (!file.remark.empty()) words.emplace_back("remark");
  return join(words, ", ");
}

}  // namespace

Html render_files_table(const Report& report) {
  const auto parts = group_by_file(report);
  const std::int64_t full_width = get_max_flash(parts);
  Html rows;
  for (const Part& part : parts) {
    if (part.file == report.files.size()) {
      rows += render_part_row(part, full_width);
      continue;
    }
    const Html label = html("<code>{}</code> <small>{}</small>", part.name,
                            format_file_annotation(report, report.files[part.file]));
    rows += html("<details><summary class=\"row\">{}</summary>{}</details>\n",
                 render_size_cells(label, part.change, full_width),
                 render_file_contents(report, part.file));
  }
  return render_bytes_table("File", rows, report);
}

Html render_directories_table(const Report& report) {
  const auto parts = group_by_directory(report);
  if (std::ranges::count_if(parts, [](const Part& part) { return part.name.ends_with('/'); }) < 2) {
    return {};
  }
  const std::int64_t full_width = get_max_flash(parts);
  Html rows;
  for (const Part& part : parts) rows += render_part_row(part, full_width);
  return render_bytes_table("Directory", rows, report);
}

Html render_changed_symbols_table(const Report& report) {
  const auto changed = find_changed_symbols(report);
  if (changed.empty()) return {};
  std::vector<Part> listed;
  Part rest{"(all others)", {report.baseline, report.tuned}};
  for (std::size_t rank = 0; rank < changed.size(); ++rank) {
    const Part& part = changed[rank];
    const bool grew = part.change.flash() > 0;
    if (grew ? changed.size() - rank > max_listed_grown : rank >= max_listed_shrunk) continue;
    listed.push_back(part);
    rest.change.subtract(part.change);
  }
  const std::int64_t full_width = get_max_flash(listed);
  Html rows;
  for (const Part& part : listed)
    rows += render_part_row(part, full_width, report.files[part.file].name);
  rows += render_part_row(rest, 0);
  return render_bytes_table("Function or variable", rows, report);
}

}  // namespace smartest
