#include "config/catalogue.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <mutex>

#include "config/select.h"
#include "support/error.h"
#include "support/files.h"
#include "toolchain/settings.h"

namespace smartest {
namespace {

constexpr std::string_view kCatalogueHeader = "smartest-catalogue 1";

void apply_attribute(const std::string& attribute, Rule& rule) {
  const std::size_t equals = attribute.find('=');
  const std::string key = attribute.substr(0, equals);
  const std::string text = equals == std::string::npos ? "" : attribute.substr(equals + 1);
  const std::map<std::string, std::vector<std::string>*> list_attributes = {
      {"on", &rule.architectures}, {"kind", &rule.kinds},   {"language", &rule.languages},
      {"unless", &rule.unless},    {"needs", &rule.needs},  {"repeat", &rule.repeat},
      {"with", &rule.with},        {"except", &rule.except}};
  const std::map<std::string, bool*> boolean_attributes = {{"image", &rule.option.image_wide},
                                                           {"gene", &rule.option.on_by_default},
                                                           {"function", &rule.option.per_function},
                                                           {"speed", &rule.for_speed},
                                                           {"lto", &rule.for_lto}};
  if (list_attributes.contains(key)) {
    (*list_attributes.at(key)).append_range(split(text, "|"));
  } else if (boolean_attributes.contains(attribute)) {
    *boolean_attributes.at(attribute) = true;
  } else if (key == "name") {
    rule.option.name = text;
  } else if (key == "class" && std::ranges::contains(get_option_classes(), text)) {
    rule.option.option_class = text;
  } else if (key != "after" ||
             std::from_chars(text.data(), text.data() + text.size(), rule.after).ec !=
                 std::errc{}) {
    throw Error("unknown attribute '{}'", attribute);
  }
}

Rule apply_attributes(Rule rule, std::string_view attributes) {
  for (const std::string& attribute : split(attributes, " ")) apply_attribute(attribute, rule);
  return rule;
}

// "a{b,,c}d" is abd, ad and acd.
std::vector<std::string> expand_braces(const std::string& pattern) {
  const std::size_t open = pattern.find('{');
  if (open == std::string::npos) return {pattern};
  const std::size_t close = pattern.find('}', open);
  if (close == std::string::npos) throw Error("a brace is not closed");
  std::vector<std::string> expanded;
  for (std::size_t from = open + 1; from <= close;) {
    const std::size_t to = std::min(pattern.find(',', from), close);
    expanded.push_back(pattern.substr(0, open) + pattern.substr(from, to - from) +
                       pattern.substr(close + 1));
    from = to + 1;
  }
  return expanded;
}

Value parse_value(const std::string& text) {
  Value value;
  std::vector<std::string>* flags = &value.compile;
  for (const std::string& word : split(text, " ")) {
    if (word == "link:") {
      flags = &value.link;
    } else {
      flags->push_back(word);
    }
  }
  if (normalize_flags(split(value.name(), " ")).empty()) throw Error("a value has no flag");
  return value;
}

Rule parse_rule(std::string_view line, const Rule& section) {
  const std::size_t semicolon = std::min(line.find(';'), line.size());
  constexpr std::string_view kUnsoundMarker = "unsound:";
  const std::string_view attributes = line.substr(std::min(semicolon + 1, line.size()));
  const std::size_t marker = attributes.find(kUnsoundMarker);
  Rule rule = apply_attributes(section, attributes.substr(0, marker));
  if (marker != attributes.npos) {
    rule.unsound_reason = trim(attributes.substr(marker + kUnsoundMarker.size()));
    if (rule.unsound_reason.empty()) throw Error("'unsound:' has no reason");
  }
  rule.option.values.emplace_back();
  for (const std::string& pattern : split(line.substr(0, semicolon), "|")) {
    for (const std::string& text : expand_braces(pattern)) {
      rule.option.values.push_back(parse_value(text));
    }
  }
  if (rule.option.values.size() == 1) throw Error("an option has no value");
  if (rule.option.name.empty()) {
    const std::vector<std::string> settings =
        normalize_flags(split(rule.option.values[1].name(), " "));
    rule.option.name = get_flag_key(settings[0]);
  }
  return rule;
}

}  // namespace

std::vector<Rule> parse_catalogue(std::string_view text, const std::string& source) {
  const std::vector<std::string> lines = split(text, "\r\n");
  if (lines.empty() || lines[0] != kCatalogueHeader) {
    throw Error("{} does not start with '{}': it belongs to another version of Smartest.", source,
                kCatalogueHeader);
  }
  std::vector<Rule> rules;
  Rule section;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view line = trim(std::string_view(lines[i]).substr(0, lines[i].find('#')));
    try {
      if (line.starts_with('[') && line.ends_with(']')) {
        section = apply_attributes({}, line.substr(1, line.size() - 2));
      } else if (!line.empty()) {
        rules.push_back(parse_rule(line, section));
      }
    } catch (const Error& error) {
      throw Error("{}: {} in the line: {}", source, error.what(), line);
    }
  }
  return rules;
}

const std::vector<Rule>& get_shipped_catalogue(std::string_view family) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<Rule>> catalogues;
  const std::scoped_lock lock(mutex);
  const std::string compiler(family);
  if (!catalogues.contains(compiler)) {
    std::vector<Rule> rules;
    for (const std::string& name : std::vector<std::string>{compiler, "common"}) {
      const fs::path file = get_data_file("rules/" + name + ".options");
      for (Rule& rule : parse_catalogue(read_file(file), file.string())) {
        rules.push_back(std::move(rule));
      }
    }
    catalogues[compiler] = std::move(rules);
  }
  return catalogues.at(compiler);
}

}  // namespace smartest
