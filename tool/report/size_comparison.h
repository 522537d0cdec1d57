// Compares two builds of a program by file and function, as a check for pull requests.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/breakdown.h"

namespace smartest {

// Every byte of one build, by symbol.
struct Inventory {
  struct Item {
    std::string file;    // Empty if it is not known.
    std::string symbol;  // Mangled, clones folded in. Empty for bytes that no symbol covers.
    Sizes sizes;
  };
  std::vector<Item> items;
};

Inventory get_inventory(const Report& report);  // Of the tuned image.

// Reads a report.json or an ELF file. An image's symbols get their files from its debug
// information, else from a link map beside it.
Inventory read_inventory(const fs::path& file);

struct SizeComparison {
  struct Row {
    std::string file;
    std::string symbol;  // Empty in a file's row.
    Change change;
  };
  Change total;
  // Only what changed, the largest change first. Each list adds up to the change of the total.
  std::vector<Row> files;
  std::vector<Row> symbols;
};

SizeComparison compare_sizes(Inventory before, Inventory after);

// How much one memory may grow.
struct GrowthLimit {
  std::int64_t Sizes::* memory = &Sizes::flash;
  double amount = 0;
  bool is_percent = false;  // Of the size before. Otherwise bytes.

  std::int64_t bytes(const Change& total) const;
  bool is_exceeded(const Change& total) const;
  std::string format_result(const Change& total) const;  // A sentence.
};

struct ComparisonStyle {
  bool markdown = false;
  std::size_t most_rows = 0;  // Of each table. One more row sums the others.
};
std::string format_comparison(const SizeComparison& comparison,
                              const std::vector<GrowthLimit>& limits, const ComparisonStyle& style);

}  // namespace smartest
