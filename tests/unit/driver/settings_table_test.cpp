#include "driver/settings_table.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <format>
#include <regex>
#include <set>

#include "config/select.h"
#include "driver/command_line.h"
#include "lockfile/cmake_syntax.h"
#include "search/strategies.h"

namespace smartest {
namespace {

// "=<value>" or "!<error>".
std::string format_parse_result(const std::string& name, const std::string& text) {
  const auto value = normalize_value(*find_setting(name), text);
  return value ? "=" + *value : "!" + value.error();
}

std::vector<std::string> generate_input_texts() {
  std::vector<std::string> texts = {"", " ", " 5 ", "\t5", "5\n", "64 KiB", "5 %", "a b", "a;b"};
  texts.append_range(split(
      "On YES n TRUE 2 Target GC_SECTIONS gc-section lto;lto auto -fipa-* *x [a] fno-x .hidden "
      "a/b a\\b a[1] RevB 65,536 1,5 1,500 0,500 12,34,567 1_000 1__000 65.536 1.000 1.2.3 5. "
      ".5 . 1e3 -1 +1 0x 0X1F 0xb 0x10b 0x10K 0xfffffffffffffff 0xffffffffffffffff 1000000 "
      "1000001 1024 1025 0.001 0.0009999 0.3333333 2592000 2592000.000001 720h 721h 5%% %5 "
      "18446744073709551615 18446744073709551616 99999999999999999999999 1000000000000 "
      "1000000000001 931G 932G 999999999G 9999999999.5K 1.1K 0.5000000K OFF NOTFOUND ${x} \" ５",
      " "));
  texts.emplace_back(70, '0');
  for (const char* number : {"0", "007", "64", "1.5", "0.25", "2,048", "0x40"}) {
    for (const char* unit : {"", "K", " kib", "MB", "g", " bytes", "%", "s", "min", " h", "q"})
      texts.push_back(std::string(number) + unit);
  }
  return texts;
}

std::string read_manual_page(const std::string& name) {
  return read_file(fs::path(SMARTEST_SOURCE_DIR) / "docs" / name);
}

// The first capture group of every match.
std::set<std::string> collect_matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

// The table row of `page` that starts with `prefix`; or nothing.
std::string find_table_row(const std::string& page, const std::string& prefix) {
  const std::size_t start = page.find("\n| `" + prefix);
  return start == std::string::npos ? "" : page.substr(start, page.find('\n', start + 1) - start);
}

TEST_CASE("values are accepted as users type them") {
  for (const char* text : {"65536", "65,536", "65_536", "0x10000", "64K", "64 KiB", " 64kb "})
    CHECK(format_parse_result("MAX_FLASH", text) == "=65536");
  CHECK(format_parse_result("MAX_FLASH", "1.5M") == "=1572864");
  CHECK(format_parse_result("BUDGET", "010") == "=10");
  CHECK(format_parse_result("SEED", "18446744073709551615") == "=18446744073709551615");
  CHECK(format_parse_result("TIME_LIMIT", "1.5 min") == "=90");
  CHECK(format_parse_result("MAX_SLOWDOWN", "2.50 %") == "=2.5");
  CHECK(format_parse_result("MAX_SLOWDOWN", "5") == "=5");
  CHECK(format_parse_result("MAX_STACK_GROWTH", "5%") == "=5%");
  CHECK(format_parse_result("MAX_STACK_GROWTH", "1K") == "=1024");
  CHECK(format_parse_result("ALLOW", "GC_Sections") == "=gc-sections");
  CHECK(format_parse_result("EMULATE", "False") == "=off");
}

TEST_CASE("invalid values are refused, and ambiguous ones with their cause") {
  for (const char* text : {"", "-1", "64Q", "999999999999G"})
    CHECK(format_parse_result("MAX_FLASH", text).contains("must be a number of bytes"));
  CHECK(format_parse_result("SEED", "18446744073709551616").starts_with('!'));
  CHECK(format_parse_result("MAX_FLASH", "65.536").contains("does not separate thousands"));
  CHECK(format_parse_result("MAX_FLASH", "1.1K").contains("fraction"));
  CHECK(format_parse_result("MAX_FLASH", "1,5K").contains("comma is ambiguous"));
  CHECK(format_parse_result("TIME_LIMIT", "1,500").contains("comma is ambiguous"));
}

TEST_CASE("the CMake module and the command line give equal values and equal errors") {
  const TemporaryDirectory directory;
  const fs::path results_file = directory.path() / "results";
  std::string script =
      std::format(R"(cmake_minimum_required(VERSION 4.4)
include("{}")
function(parse name text)
  _smartest_normalize_value(${{name}} "${{text}}")
  if(error STREQUAL "")
    file(APPEND "{}" "=${{value}}\n")
  else()
    file(APPEND "{}" "!${{error}}\n")
  endif()
endfunction()
)",
                  cmake_escape(get_data_file("cmake/module/values.cmake").native()),
                  cmake_escape(results_file.native()), cmake_escape(results_file.native()));
  std::vector<std::pair<std::string, std::string>> cases;
  for (const SettingDefinition& setting : get_setting_definitions()) {
    std::vector<std::string> texts = generate_input_texts();
    texts.append_range(setting.choices);
    for (const std::string& text : texts) {
      cases.emplace_back(setting.name, text);
      script += std::format("parse({} \"{}\")\n", setting.name, cmake_escape(text));
    }
  }
  write_file(directory.path() / "parse.cmake", script);
  const ProcessResult cmake = run({{"cmake", "-P", directory.path() / "parse.cmake"}});
  REQUIRE_MESSAGE(cmake.ok(), cmake.output);

  const std::vector<std::string> results = split(read_file(results_file), "\n");
  REQUIRE(results.size() == cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(cases[i].first);
    CAPTURE(cases[i].second);
    CHECK(results[i] == format_parse_result(cases[i].first, cases[i].second));
  }
}

TEST_CASE("the table offers exactly the implemented strategies and classes") {
  CHECK(std::ranges::is_permutation(find_setting("STRATEGY")->choices, get_strategy_names()));
  CHECK(join(find_setting("ALLOW")->choices) == "safe " + join(get_option_classes()));
}

TEST_CASE("docs/cmake.md lists every keyword and variable, with its default and choices") {
  const std::string page = read_manual_page("cmake.md");
  std::set<std::string> keywords;
  std::set<std::string> variables = {"PROJECT_TOOLCHAIN"};  // Of the generated toolchain file.
  for (const SettingDefinition& setting : get_setting_definitions()) {
    if (setting.is_keyword) keywords.insert(setting.name);
    if (setting.is_variable) variables.insert(setting.name);
    if (!setting.is_keyword && !setting.is_variable) continue;
    const std::string row = find_table_row(
        page, setting.is_keyword ? setting.name + " " : "SMARTEST_" + setting.name + "`");
    CAPTURE(setting.name);
    if (!setting.default_value.empty())
      CHECK(replace_all(row, "`", "").contains("| " + setting.default_value + " |"));
    for (const std::string& choice : setting.choices) CHECK(row.contains("`" + choice + "`"));
    CHECK(row.contains(">...`") ==
          (setting.is_keyword && setting.arity != SettingDefinition::Arity::kOne));
  }
  CHECK(collect_matches(page, "\n\\| `([A-Z_]+) ") == keywords);
  CHECK(collect_matches(page, "(?:\n\\| `SMARTEST|, `)_([A-Z_]+)`") == variables);
}

TEST_CASE("docs/command-line.md lists exactly the commands' options") {
  const std::string page = read_manual_page("command-line.md");
  std::set<std::string> options = {"--help", "--man-page", "--bash-completion"};
  for (const Subcommand& subcommand : get_subcommands()) {
    CHECK_MESSAGE(!find_table_row(page, subcommand.name + "`").empty(), subcommand.name);
    for (const Parameter& parameter : subcommand.parameters) {
      if (parameter.names.starts_with('-')) options.insert(split(parameter.names, ",").back());
    }
  }
  const std::set<std::string> documented = collect_matches(page, "`(--[a-z-]+)");
  for (const std::string& option : options) CHECK_MESSAGE(documented.contains(option), option);
  for (const std::string& option : documented) CHECK_MESSAGE(options.contains(option), option);
}

}  // namespace
}  // namespace smartest
