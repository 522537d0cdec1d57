
#include <algorithm>
#include <format>

#include "report/size_comparison.h"
#include "report/wording.h"

namespace smartest {
namespace {

// Templates give names of thousands of characters, and a comment on a pull request has a limit.
constexpr std::size_t max_name_length = 200;

// One line with no terminal codes.
std::string make_printable(std::string name) {
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  if (name.size() <= max_name_length) return name;
  std::size_t end = max_name_length;
  while (end > 0 && (name[end] & 0xc0) == 0x80) --end;  // Not within a character of UTF-8.
  return name.substr(0, end) + "...";
}

// In a code span nothing is markup or a mention, but a bar still ends a table's cell.
std::string format_code_span(const std::string& name) {
  std::string fence = "`";
  while (name.contains(fence)) fence += '`';
  const char* const padding = fence.size() > 1 ? " " : "";
  return fence + padding + replace_all(name, "|", "\\|") + padding + fence;
}

class ComparisonWriter {
 public:
  explicit ComparisonWriter(const ComparisonStyle& style) : style_(style) {}

  std::string format_table(const std::vector<SizeComparison::Row>& rows, bool of_symbols) const {
    if (rows.empty()) return "";
    std::string text = "\n" + format_line({"Flash", "Before", "After", "RAM"},
                                          of_symbols ? "Function or variable" : "File");
    if (style_.markdown) text += "|---|--:|--:|--:|--:|\n";
    Change others;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i >= style_.most_rows) {
        others.add(rows[i].change);
      } else {
        text += format_line(format_cells(rows[i].change),
                            of_symbols ? format_symbol_label(rows[i]) : format_file_label(rows[i]));
      }
    }
    if (rows.size() > style_.most_rows) {
      text += format_line(format_cells(others),
                          std::format("({} more)", rows.size() - style_.most_rows));
    }
    return text;
  }

 private:
  static std::vector<std::string> format_cells(const Change& change) {
    return {format_signed(change.flash()), format_with_commas(change.before.flash),
            format_with_commas(change.after.flash),
            change.ram() == 0 ? "" : format_signed(change.ram())};
  }

  std::string format_line(const std::vector<std::string>& numbers, const std::string& label) const {
    if (style_.markdown) return std::format("| {} | {} |\n", label, join(numbers, " | "));
    std::string text;
    for (const std::string& number : numbers) text += std::format("{:>10}", number);
    return std::format("{}  {}\n", text, label);
  }

  std::string format_name(const std::string& text) const {
    return style_.markdown ? format_code_span(make_printable(text)) : make_printable(text);
  }

  std::string format_file_label(const SizeComparison::Row& row) const {
    return row.file.empty() ? "(strings, libraries and others of no known file)"
                            : format_name(row.file);
  }

  std::string format_symbol_label(const SizeComparison::Row& row) const {
    std::string label = row.symbol.empty() ? "(no symbol: strings, tables, padding)"
                                           : format_name(demangle(row.symbol));
    if (!row.file.empty()) label += " in " + format_name(row.file);
    if (row.change.before == Sizes{}) label += ", new";
    if (row.change.after == Sizes{}) label += ", gone";
    return label;
  }

  ComparisonStyle style_;
};

const char* get_memory_name(std::int64_t Sizes::* memory) {
  return memory == &Sizes::flash ? "Flash" : "Static RAM";
}

std::string format_total_line(const Change& total, std::int64_t Sizes::* memory) {
  const std::int64_t before = total.before.*memory, after = total.after.*memory;
  if (before == after)
    return std::format("{}: {}, unchanged", get_memory_name(memory), format_count(after, "byte"));
  const std::string percent =
      format_percent_change(static_cast<double>(before), static_cast<double>(after));
  return std::format("{}: {} -> {} ({}{})", get_memory_name(memory), format_with_commas(before),
                     format_count(after, "byte"), format_signed(after - before),
                     before == 0 ? "" : ", " + percent);
}

}  // namespace

std::string GrowthLimit::format_result(const Change& total) const {
  const std::string limit =
      is_percent ? std::format("{}% ({})", amount, format_count(bytes(total), "byte"))
                 : format_count(bytes(total), "byte");
  if (!is_exceeded(total))
    return std::format("{} is within its limit of {} of growth.", get_memory_name(memory), limit);
  return std::format("{} grew by {}, more than the limit of {}.", get_memory_name(memory),
                     format_count(total.after.*memory - total.before.*memory, "byte"), limit);
}

std::string format_comparison(const SizeComparison& comparison,
                              const std::vector<GrowthLimit>& limits,
                              const ComparisonStyle& style) {
  const Change& total = comparison.total;
  std::vector<std::string> lines{format_total_line(total, &Sizes::flash),
                                 format_total_line(total, &Sizes::ram)};
  for (const GrowthLimit& limit : limits) {
    const char* const emphasis = style.markdown && limit.is_exceeded(total) ? "**" : "";
    lines.push_back(emphasis + limit.format_result(total) + emphasis);
  }
  std::string text;
  for (const std::string& line : lines) text += (style.markdown ? "- " : "") + line + "\n";
  const ComparisonWriter writer(style);
  return text + writer.format_table(comparison.files, false) +
         writer.format_table(comparison.symbols, true);
}

}  // namespace smartest
