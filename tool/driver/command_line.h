// Subcommands describe their options here, so that only one file need compile CLI11.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "driver/settings_table.h"
#include "driver/tune.h"

namespace smartest {

struct Parameter {
  enum class Takes { kNothing, kOne, kMany, kWords };  // kWords may themselves start with a dash.

  std::string names;  // "-B,--build", or "file" for a positional one.
  std::string value;  // How the help shows the value.
  std::string help;
  Takes takes = Takes::kOne;
  const SettingDefinition* setting = nullptr;  // Its row in the table of settings, if any.
};

// What was typed, by the last name of each parameter, without dashes and with `_` for `-`.
class ParsedOptions {
 public:
  bool given(const std::string& key) const { return values.contains(key); }
  std::string one(const std::string& key, const std::string& otherwise = "") const;
  std::vector<std::string> many(const std::string& key) const;

  Keywords values;
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Parameter> parameters;
  std::function<void(const ParsedOptions&)> run;  // Fails by throwing.
  bool takes_flags = false;  // A compiler's, after `--`, which is also their key.
};

// -B, --target and --config; then the keywords of smartest_optimize(), or those of them in `only`.
std::vector<Parameter> make_target_parameters(const std::vector<std::string>& only = {});
Request parse_request(const ParsedOptions& arguments);

// Returns the exit code: 0, 1, or 130 when interrupted.
int run_command_line(int argc, char** argv);

std::vector<Subcommand> get_subcommands();

Subcommand make_tune_command();
Subcommand make_verify_command();
Subcommand make_check_command();
Subcommand make_flags_command();
Subcommand make_features_command();
Subcommand make_predict_command();
Subcommand make_report_command();
Subcommand make_compare_command();
Subcommand make_train_command();
Subcommand make_cache_command();

}  // namespace smartest
