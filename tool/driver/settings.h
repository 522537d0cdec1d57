#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "config/tuning_mode.h"
#include "project/project.h"
#include "validate/static_checker.h"

namespace smartest {

// Values by lower-case keyword, as typed: from smartest_optimize() or from the command line.
using Keywords = std::map<std::string, std::vector<std::string>>;

std::string to_string(Scope scope);
std::string to_string(Objective objective);

struct Settings {
  int budget = 200;
  std::optional<double> time_limit;
  std::uint64_t seed = 1;
  std::string strategy = "auto";
  Scope scope = Scope::kFile;
  std::vector<std::string> allow, forbid, exclude_sources, exclude_targets;
  std::vector<fs::path> public_inputs;  // Absolute.
  Arguments test, measure, emulator;
  fs::path test_working_directory;
  std::optional<double> test_timeout;
  Objective objective = Objective::kFlash;
  std::optional<double> max_slowdown;  // Per cent.
  std::optional<std::int64_t> max_flash, max_ram;
  std::optional<StackGrowthLimit> max_stack_growth;
  bool emulate = true;
  bool keep_flags = false;
  fs::path model;  // The user's own, in place of the shipped one.

  int jobs = 1;
  fs::path cache_dir, output_dir;
  fs::path source_dir;  // Of the call.
  std::string variant;  // Empty for the default.

  StaticCheckOptions get_static_check_options() const {
    return {std::ranges::contains(allow, "fast-math"), std::ranges::contains(allow, "no-hardening"),
            max_stack_growth};
  }
  bool minimises_size() const { return objective <= Objective::kRam; }
};

// The project's calls of smartest_optimize(), in order.
struct Call {
  std::string target;
  Keywords keywords;
};
std::vector<Call> read_calls(const BuildTree& tree);

// Checks every value. What is not given comes from the tree's SMARTEST_<KEYWORD>, or the default.
Settings parse_settings(const Keywords& keywords, const Project& project);

// Where the cache is: as the keywords, else the tree's variable, say.
fs::path get_cache_directory(const Keywords& keywords, const BuildTree& tree);

// "64K", "0x10000", "65,536"...; `name` is for the error.
std::int64_t parse_bytes(const std::string& name, const std::string& text);

}  // namespace smartest
