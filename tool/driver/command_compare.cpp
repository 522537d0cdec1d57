#include <cstdio>
#include <print>

#include "driver/command_line.h"
#include "report/size_comparison.h"
#include "support/error.h"

namespace smartest {
namespace {

constexpr std::size_t kDefaultRowCount = 25;

GrowthLimit parse_limit(const std::string& option, const std::string& text,
                        std::int64_t Sizes::* memory) {
  const std::string_view growth = trim(text);
  const std::string value = require_valid_value({.name = option, .type = "growth"},
                                                growth.substr(growth.starts_with('+') ? 1 : 0));
  return {memory, std::stod(value), value.ends_with('%')};
}

void compare_builds(const ParsedOptions& arguments) {
  if (!arguments.given("after")) {
    throw Error(
        "name two builds, each a report.json or an ELF file: smartest compare <before> <after>.");
  }
  std::vector<GrowthLimit> limits;
  for (const std::string& limit : arguments.many("limit"))
    limits.push_back(parse_limit("--limit", limit, &Sizes::flash));
  for (const std::string& limit : arguments.many("ram_limit"))
    limits.push_back(parse_limit("--ram-limit", limit, &Sizes::ram));

  Inventory before = read_inventory(arguments.one("before"));
  const SizeComparison comparison =
      compare_sizes(std::move(before), read_inventory(arguments.one("after")));
  std::print("{}", format_comparison(comparison, limits,
                                     {arguments.given("markdown"),
                                      arguments.given("all") ? SIZE_MAX : kDefaultRowCount}));
  std::fflush(stdout);
  for (const GrowthLimit& limit : limits) {
    if (limit.is_exceeded(comparison.total)) {
      throw Error("{} Make the change smaller, or raise the limit.",
                  limit.format_result(comparison.total));
    }
  }
}

}  // namespace

Subcommand make_compare_command() {
  return {"compare",
          "Compare the sizes of two builds, by file and function",
          "smartest compare main/firmware.elf build/firmware.elf --limit 1K --markdown",
          {{"before", "FILE", "A report.json or an ELF file"},
           {"after", "FILE", "Another, of either kind"},
           {"--limit", "GROWTH", "Fail if flash grows by more: 100, 1K or 0.5%"},
           {"--ram-limit", "GROWTH", "The same for static RAM"},
           {"--markdown", "", "Print Markdown, for a pull request", Parameter::Takes::kNothing},
           {"--all", "", "List every change, not only the largest 25", Parameter::Takes::kNothing}},
          compare_builds};
}

}  // namespace smartest
