#include "report/breakdown.h"

#include <algorithm>
#include <map>

namespace smartest {
namespace {

constexpr const char* not_from_sources = "(strings, prebuilt libraries and the linker)";

std::vector<Part> sort_largest_first(std::vector<Part> parts) {
  std::ranges::stable_sort(parts, std::greater{},
                           [](const Part& part) { return get_sort_key(part.change.after); });
  return parts;
}

// With a part for whatever the others leave of the image.
std::vector<Part> add_unattributed_part(const Report& report, std::vector<Part> parts) {
  Change rest{report.baseline, report.tuned};
  for (const Part& part : parts) rest.subtract(part.change);
  if (rest.before != Sizes{} || rest.after != Sizes{}) {
    parts.push_back({"(not attributed)", rest, report.files.size()});
  }
  return sort_largest_first(std::move(parts));
}

std::string get_directory_label(const Report::File& file) {
  if (file.name.empty()) return not_from_sources;
  const std::size_t slash = file.name.rfind('/');
  return slash == std::string::npos ? "./" : file.name.substr(0, slash + 1);
}

}  // namespace

void Change::add(const Change& more) {
  *this = {before + more.before, after + more.after};
}

void Change::subtract(const Change& less) {
  *this = {before - less.before, after - less.after};
}

Sizes get_total(const Report::Library& library) {
  Sizes total;
  for (const auto& member : library.members) total += member.sizes;
  return total;
}

Sizes get_total(const Report::Libraries& libraries) {
  Sizes total;
  for (const auto& library : libraries.linked) total += get_total(library);
  return total;
}

Change get_total(const Report::File& file) {
  Change total;
  for (const auto& symbol : file.symbols) total.add({symbol.before, symbol.after});
  return total;
}

std::vector<Part> group_by_file(const Report& report) {
  std::vector<Part> parts;
  parts.reserve(report.files.size());
  for (const auto& file : report.files) {
    parts.push_back(
        {file.name.empty() ? not_from_sources : file.name, get_total(file), parts.size()});
  }
  return add_unattributed_part(report, std::move(parts));
}

std::vector<Part> group_by_directory(const Report& report) {
  std::map<std::string, Change> directories;
  for (const auto& file : report.files) directories[get_directory_label(file)].add(get_total(file));
  std::vector<Part> parts;
  parts.reserve(directories.size());
  for (const auto& [name, change] : directories) parts.push_back({name, change});
  return add_unattributed_part(report, std::move(parts));
}

std::vector<Part> group_by_symbol(const Report& report, std::size_t file) {
  std::vector<Part> parts;
  for (const auto& [name, before, after] : report.files[file].symbols) {
    if (before == Sizes{} && after == Sizes{}) continue;
    parts.push_back({name.empty() ? "(no symbol: strings, tables, padding)" : demangle(name),
                     {before, after},
                     file});
  }
  return sort_largest_first(std::move(parts));
}

std::vector<Part> find_changed_symbols(const Report& report) {
  std::vector<Part> parts;
  for (std::size_t file = 0; file < report.files.size(); ++file) {
    for (Part& part : group_by_symbol(report, file)) {
      if (part.change.before != part.change.after) parts.push_back(std::move(part));
    }
  }
  std::ranges::stable_sort(parts, {}, [](const Part& part) {
    return std::pair(part.change.flash(), part.change.ram());
  });
  return parts;
}

std::vector<FlagTotal> group_savings_by_flag(const Report& report) {
  std::map<std::string, FlagTotal> by_flag;
  for (const auto& use : report.worth) {
    FlagTotal& total = by_flag[use.flag];
    total.flag = use.flag;
    total.worth += use.worth;
    total.uses.push_back(use);
  }
  std::vector<FlagTotal> totals;
  for (auto& [flag, total] : by_flag) {
    std::ranges::stable_sort(total.uses, std::greater{}, &Report::FlagSaving::worth);
    totals.push_back(std::move(total));
  }
  std::ranges::stable_sort(totals, std::greater{}, &FlagTotal::worth);
  return totals;
}

}  // namespace smartest
