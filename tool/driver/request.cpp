#include <algorithm>

#include "driver/command_line.h"
#include "support/error.h"

namespace smartest {
namespace {

Parameter make_parameter(const SettingDefinition& setting) {
  Parameter::Takes takes = Parameter::Takes::kOne;
  if (setting.arity == SettingDefinition::Arity::kCommand || setting.type == "flag") {
    takes = Parameter::Takes::kWords;
  } else if (setting.arity == SettingDefinition::Arity::kList) {
    takes = Parameter::Takes::kMany;
  }
  const std::string prefix = setting.short_option.empty() ? "" : setting.short_option + ",";
  return {prefix + setting.get_option_name(), setting.placeholder, setting.format_help(), takes,
          &setting};
}

// Splits a command that was given as one argument.
std::vector<std::string> split_command(const std::string& text) {
  static const std::vector<std::string> operators = {"&&", "||", "|", ";", "<", ">*", "2>*"};
  std::vector<std::string> words = shell_split(text);
  const bool needs_shell = text.contains("; ") || std::ranges::any_of(words, [](auto& word) {
                             return matches_any_glob(operators, word);
                           });
  return needs_shell ? std::vector<std::string>{"sh", "-c", text} : words;
}

}  // namespace

std::vector<Parameter> make_target_parameters(const std::vector<std::string>& only) {
  std::vector<Parameter> parameters = {
      {"-B,--build", "DIR", "A configured CMake build tree (build, or here)"},
      {"-t,--target", "NAME", "Executables or libraries (all with a smartest_optimize call)",
       Parameter::Takes::kMany},
      {"--config", "NAME", "The configuration, where the tree has several"},
      {"--inside-build", "",
       "For the CMake module: the running build has brought the tree up to date",
       Parameter::Takes::kNothing},
  };
  for (const SettingDefinition& setting : get_setting_definitions()) {
    const bool is_selected = only.empty() || std::ranges::contains(only, setting.get_option_name());
    if (setting.is_option && is_selected) parameters.push_back(make_parameter(setting));
  }
  return parameters;
}

Request parse_request(const ParsedOptions& arguments) {
  Request request{arguments.one("build", fs::exists("CMakeCache.txt") ? "." : "build"),
                  arguments.one("config"),
                  arguments.many("target"),
                  arguments.given("inside_build"),
                  true,
                  arguments.values};
  for (auto& [key, values] : request.keywords) {
    const SettingDefinition* setting = find_setting(key);
    if (setting == nullptr) continue;
    if (values[0].empty()) throw Error("{} needs a value.", setting->name);
    if (setting->arity == SettingDefinition::Arity::kCommand && values.size() == 1) {
      if (std::error_code error; !fs::exists(values[0], error))
        values = split_command(require_valid_value(*setting, values[0]));
    } else if (setting->type == "path") {
      if (setting->arity == SettingDefinition::Arity::kList) values = split(join(values, ";"), ";");
      for (std::string& path : values) path = fs::current_path() / path;
    }
  }
  return request;
}

}  // namespace smartest
