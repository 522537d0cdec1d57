// The table of settings, cmake/module/settings.json, and the validation of values against it.
// cmake/module/values.cmake does the same for the CMake module, and a test requires equal values
// and equal messages from both.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace smartest {

struct SettingDefinition {
  enum class Arity { kOne, kList, kCommand };

  std::string name;  // "TIME_LIMIT"
  // "choice", "switch", "flag", "directory_name", "text", "path", "growth", or a numeric type.
  std::string type;
  Arity arity = Arity::kOne;
  bool is_keyword = false;    // Of smartest_optimize().
  bool is_variable = false;   // SMARTEST_<name>.
  bool is_option = false;     // Of the command line.
  std::string default_value;  // Empty if there is none, or it depends on the build.
  std::vector<std::string> choices;
  std::string short_option;
  std::string placeholder;
  std::string help;

  std::string get_option_name() const;  // "--time-limit"
  std::string format_help() const;      // With the choices and the default.
};

// In the order of the table.
const std::vector<SettingDefinition>& get_setting_definitions();

// `name` may be in any letter case. Null if there is no such setting.
const SettingDefinition* find_setting(std::string_view name);

// The canonical form of `text`, such as "65536" for "64K". The error is a sentence that lacks only
// its subject: "is '1.5', but must be...".
std::expected<std::string, std::string> normalize_value(const SettingDefinition& setting,
                                                        std::string_view text);

// Likewise, but throws an Error that starts with the setting's name.
std::string require_valid_value(const SettingDefinition& setting, std::string_view text);

// Whether `text` completes `number` as a separate argument, as in `--max-flash 64 KiB`.
bool is_unit_suffix(const SettingDefinition& setting, const std::string& number,
                    const std::string& text);

}  // namespace smartest
