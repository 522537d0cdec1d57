#include "report/size_comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace smartest {
namespace {

// The one file of each name, or no value where there are several.
using UniqueFiles = std::map<std::string, std::optional<std::string>>;

void record_file(UniqueFiles& files, const std::string& name, const std::string& file) {
  const auto [entry, is_new] = files.try_emplace(name, file);
  if (!is_new && entry->second != file) entry->second.reset();
}

const std::string* find_unique_file(const UniqueFiles& files, const std::string& name) {
  const auto found = files.find(name);
  return found != files.end() && found->second ? &*found->second : nullptr;
}

// "a/b.c" and "b.c" for "a/b.c".
std::vector<std::string> get_path_suffixes(const std::string& path) {
  std::vector<std::string> suffixes{path};
  for (auto slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    suffixes.push_back(path.substr(slash + 1));
  }
  return suffixes;
}

std::set<std::string> collect_files(const Inventory& inventory) {
  std::set<std::string> files;
  for (const Inventory::Item& item : inventory.items) files.insert(item.file);
  return files;
}

// Of the files that only `own` has, those that each suffix names.
UniqueFiles index_unmatched_by_suffix(const std::set<std::string>& own,
                                      const std::set<std::string>& other) {
  UniqueFiles files;
  for (const std::string& file : own) {
    if (other.contains(file)) continue;
    for (const std::string& suffix : get_path_suffixes(file)) record_file(files, suffix, file);
  }
  return files;
}

// Two checkouts, or a report and an image, name a file from different directories. It takes its
// name in `after` if some end of its path picks out one file on each side.
void match_file_names(Inventory& before, const Inventory& after) {
  const auto old_files = collect_files(before), new_files = collect_files(after);
  const UniqueFiles old_ends = index_unmatched_by_suffix(old_files, new_files);
  const UniqueFiles new_ends = index_unmatched_by_suffix(new_files, old_files);
  std::map<std::string, std::string> renamed;
  for (const auto& [suffix, file] : old_ends) {
    const std::string* const match = find_unique_file(new_ends, suffix);
    if (file && match != nullptr) renamed[*file] = *match;
  }
  for (Inventory::Item& item : before.items) {
    if (const auto found = renamed.find(item.file); found != renamed.end())
      item.file = found->second;
  }
}

// A symbol whose file only one side knows has not moved.
void fill_unknown_files(Inventory& inventory, const Inventory& other) {
  UniqueFiles files;
  for (const Inventory::Item& item : other.items) record_file(files, item.symbol, item.file);
  for (Inventory::Item& item : inventory.items) {
    const std::string* const file = find_unique_file(files, item.symbol);
    if (item.file.empty() && file != nullptr) item.file = *file;
  }
}

using Changes = std::map<std::pair<std::string, std::string>, Change>;

std::vector<SizeComparison::Row> collect_changed_rows(const Changes& changes) {
  std::vector<SizeComparison::Row> rows;
  for (const auto& [key, change] : changes) {
    if (change.before != change.after) rows.push_back({key.first, key.second, change});
  }
  std::ranges::stable_sort(rows, std::greater{}, [](const SizeComparison::Row& row) {
    return std::pair(std::abs(row.change.flash()), std::abs(row.change.ram()));
  });
  return rows;
}

}  // namespace

SizeComparison compare_sizes(Inventory before, Inventory after) {
  match_file_names(before, after);
  fill_unknown_files(before, after);
  fill_unknown_files(after, before);
  Change total;
  Changes files, symbols;
  for (const auto& [inventory, side] :
       {std::pair(&before, &Change::before), {&after, &Change::after}}) {
    for (const auto& [file, symbol, sizes] : inventory->items) {
      total.*side += sizes;
      files[{file, ""}].*side += sizes;
      symbols[{file, symbol}].*side += sizes;
    }
  }
  return {total, collect_changed_rows(files), collect_changed_rows(symbols)};
}

std::int64_t GrowthLimit::bytes(const Change& total) const {
  // The margin keeps 0.57% of 10,000 from being rounded down to 56.
  const double allowed =
      is_percent ? amount * static_cast<double>(total.before.*memory) / 100 : amount;
  return static_cast<std::int64_t>(std::floor(allowed + 1e-6));
}

bool GrowthLimit::is_exceeded(const Change& total) const {
  return total.after.*memory - total.before.*memory > bytes(total);
}

}  // namespace smartest
