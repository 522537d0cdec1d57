#include "driver/settings_table.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <regex>
#include <tuple>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace smartest {
namespace {

using SettingsJson = nlohmann::ordered_json;

const SettingsJson& get_settings_json() {
  static const SettingsJson table =
      SettingsJson::parse(read_file(get_data_file("cmake/module/settings.json")));
  return table;
}

// A non-negative number as digits, since CMake has no floating point and seeds need 64 bits.
struct Decimal {
  static constexpr std::size_t kFractionDigits = 6;
  static constexpr std::int64_t kFractionScale = 1'000'000;

  explicit Decimal(const std::string& number) {
    const std::size_t point = std::min(number.find('.'), number.size());
    whole = number.substr(0, point);
    whole.erase(0, whole.find_first_not_of('0'));
    if (whole.empty()) whole = "0";
    fraction = number.substr(std::min(point + 1, number.size()));
    fraction.resize(kFractionDigits, '0');
  }

  // False if the product could overflow.
  bool multiply(std::int64_t factor) {
    if (factor == 1) return true;
    if (whole.size() > 9) return false;
    const std::int64_t millionths = std::stoll(fraction) * factor;
    whole = std::to_string(std::stoll(whole) * factor + millionths / kFractionScale);
    fraction = std::format("{:06}", millionths % kFractionScale);
    return true;
  }

  std::string format() const {
    const std::string decimals = fraction.substr(0, fraction.find_last_not_of('0') + 1);
    return decimals.empty() ? whole : whole + "." + decimals;
  }

  auto get_sort_key() const { return std::tuple(whole.size(), whole, fraction); }

  std::string whole;
  std::string fraction;
};

// The error is a hint if `text` is ambiguous, and otherwise empty.
std::expected<std::string, std::string> parse_number(const SettingsJson& type,
                                                     const std::string& text) {
  static const std::regex quantity(R"((0x[0-9a-f]+|[0-9][0-9,_.]*|\.[0-9]+) *([a-z%]*))");
  static const std::regex grouped("[1-9][0-9]?[0-9]?([,_][0-9]{3})+");
  static const std::regex plain(R"([0-9]*\.?[0-9]*)");
  const std::unexpected<std::string> invalid("");
  std::smatch match;
  if (text.size() > 64 || !std::regex_match(text, match, quantity)) return invalid;
  std::string number = match[1];
  const std::int64_t factor =
      match.length(2) == 0
          ? 1
          : type.value("units", SettingsJson::object()).value(match.str(2), std::int64_t{0});
  const bool is_integer = type.at("is_integer");
  if (factor == 0) return invalid;
  if (is_integer && number.starts_with("0x") && number.size() <= 17) {
    number = std::to_string(std::stoll(number, nullptr, 16));
  } else if (is_integer && std::regex_match(number, grouped)) {
    number = join(split(number, ",_"), "");
  } else if (number.contains(',')) {
    return std::unexpected(
        " The comma is ambiguous: write decimals with a point, and no thousands separator.");
  } else if (!std::regex_match(number, plain)) {
    return invalid;
  }

  Decimal value(number);
  const bool fits = value.multiply(factor);
  if (const std::size_t point = number.find('.'); is_integer && point != std::string::npos) {
    const bool is_truncated = number.size() - point - 1 > Decimal::kFractionDigits;
    if (factor == 1 || is_truncated || (fits && value.format().contains('.')))
      return std::unexpected(" A point starts a fraction; it does not separate thousands.");
  }
  if (!fits || value.get_sort_key() < Decimal(type.at("minimum")).get_sort_key() ||
      value.get_sort_key() > Decimal(type.at("maximum")).get_sort_key()) {
    return invalid;
  }
  return value.format();
}

std::string normalize_choice(std::string_view text) {
  return replace_all(to_lower(trim(text)), "_", "-");
}

}  // namespace

std::string SettingDefinition::get_option_name() const {
  return "--" + replace_all(to_lower(name), "_", "-");
}

std::string SettingDefinition::format_help() const {
  return help + (choices.empty() ? "" : ": " + join(choices, ", ")) +
         (default_value.empty() ? "" : " (" + default_value + ")");
}

const std::vector<SettingDefinition>& get_setting_definitions() {
  static const std::vector<SettingDefinition> definitions = [] {
    using enum SettingDefinition::Arity;
    std::vector<SettingDefinition> rows;
    for (const auto& [name, row] : get_settings_json().at("settings").items()) {
      const std::vector<std::string> forms = row.at("forms");
      const std::string arity = row.value("arity", "one");
      rows.push_back({.name = name,
                      .type = row.at("type"),
                      .arity = arity == "one" ? kOne : (arity == "list" ? kList : kCommand),
                      .is_keyword = std::ranges::contains(forms, "keyword"),
                      .is_variable = std::ranges::contains(forms, "variable"),
                      .is_option = std::ranges::contains(forms, "option"),
                      .default_value = row.value("default", ""),
                      .choices = row.value("choices", std::vector<std::string>()),
                      .short_option = row.value("short_option", ""),
                      .placeholder = row.at("placeholder"),
                      .help = row.at("help")});
    }
    return rows;
  }();
  return definitions;
}

const SettingDefinition* find_setting(std::string_view name) {
  const std::vector<SettingDefinition>& definitions = get_setting_definitions();
  const auto found = std::ranges::find(definitions, to_upper(name), &SettingDefinition::name);
  return found == definitions.end() ? nullptr : &*found;
}

std::expected<std::string, std::string> normalize_value(const SettingDefinition& setting,
                                                        std::string_view text) {
  if (text.find_first_of("\r\n") != std::string_view::npos)
    return std::unexpected("contains a line break. Move a long command into a script.");
  const auto reject = [&](const std::string& expected, const std::string& hint = "") {
    return std::unexpected(std::format("is '{}', but must be {}.{}", text, expected, hint));
  };
  std::string stripped(trim(text));
  const std::string lower_case = to_lower(stripped);
  const SettingsJson& numeric_types = get_settings_json().at("numeric_types");

  if (setting.type == "text" || setting.type == "path") return std::string(text);
  if (setting.type == "choice") {
    if (std::ranges::contains(setting.choices, normalize_choice(text)))
      return normalize_choice(text);
    return reject("one of " + join(setting.choices, ", "));
  }
  if (setting.type == "switch") {
    for (const auto& [state, spellings] : get_settings_json().at("switch_values").items()) {
      if (std::ranges::contains(spellings.get<std::vector<std::string>>(), lower_case))
        return state;
    }
    return reject("on or off");
  }
  if (setting.type == "flag") {
    if (stripped.find_first_of("-*?[") == 0) return stripped;
    return reject("a flag or a glob of flags, such as -fno-inline or -fipa-*");
  }
  if (setting.type == "directory_name") {
    const bool has_separator = stripped.find_first_of("[]/\\;\t") != std::string::npos;
    if (!stripped.empty() && !stripped.starts_with('.') && !has_separator) return stripped;
    return reject("the name of one directory, without a leading dot, slashes, brackets or ';'");
  }
  if (setting.type == "growth") {
    const bool is_percent = lower_case.ends_with('%');
    const auto number =
        parse_number(numeric_types.at(is_percent ? "percent" : "bytes"), lower_case);
    if (number) return *number + (is_percent ? "%" : "");
    return reject("a number of bytes such as 128, or a percentage such as 10%", number.error());
  }
  const SettingsJson& type = numeric_types.at(setting.type);
  const auto number = parse_number(type, lower_case);
  if (number) return *number;
  return reject(type.at("expected"), number.error());
}

std::string require_valid_value(const SettingDefinition& setting, std::string_view text) {
  const auto value = normalize_value(setting, text);
  if (value) return *value;
  throw Error("{} {}{}", setting.name, value.error(),
              suggest_name(normalize_choice(text), setting.choices));
}

bool is_unit_suffix(const SettingDefinition& setting, const std::string& number,
                    const std::string& text) {
  const bool is_numeric =
      setting.type == "growth" || get_settings_json().at("numeric_types").contains(setting.type);
  return is_numeric && !text.empty() && normalize_value(setting, number + " " + text);
}

}  // namespace smartest
