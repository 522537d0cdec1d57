// A report's bytes and flags, summed the ways that people ask about them.
#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace smartest {

inline Sizes operator+(const Sizes& one, const Sizes& other) {
  return {one.flash + other.flash, one.ram + other.ram};
}
inline Sizes operator-(const Sizes& one, const Sizes& other) {
  return {one.flash - other.flash, one.ram - other.ram};
}
inline Sizes& operator+=(Sizes& total, const Sizes& more) {
  return total = total + more;
}

// For sorting: by flash, then by RAM.
inline std::pair<std::int64_t, std::int64_t> get_sort_key(const Sizes& sizes) {
  return {sizes.flash, sizes.ram};
}

struct Change {
  Sizes before;
  Sizes after;

  void add(const Change& more);
  void subtract(const Change& less);
  std::int64_t flash() const { return after.flash - before.flash; }
  std::int64_t ram() const { return after.ram - before.ram; }
};

Change get_total(const Report::File& file);
Sizes get_total(const Report::Library& library);
Sizes get_total(const Report::Libraries& libraries);

struct Part {
  std::string name;  // For people.
  Change change;
  std::size_t file = 0;  // For a file or a symbol: an index into Report::files.
};

// Each list has the largest part first, and adds up: files and directories to the image, symbols to
// their file.
std::vector<Part> group_by_file(const Report& report);
std::vector<Part> group_by_directory(const Report& report);
std::vector<Part> group_by_symbol(const Report& report, std::size_t file);

// Functions and variables of all files that changed size, from most shrunk to most grown.
std::vector<Part> find_changed_symbols(const Report& report);

struct FlagTotal {
  std::string flag;
  double worth = 0;
  std::vector<Report::FlagSaving> uses;
};
std::vector<FlagTotal> group_savings_by_flag(const Report& report);  // The most valuable first.

}  // namespace smartest
