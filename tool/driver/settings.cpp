#include "driver/settings.h"

#include <algorithm>
#include <charconv>
#include <regex>

#include "driver/settings_table.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {
namespace {

// Reads the validated values of a setting from the first source that has any: the keywords, the
// tree's SMARTEST_<name> variable, or the table's default.
class SettingsReader {
 public:
  SettingsReader(const Keywords& keywords, const BuildTree& tree)
      : keywords_(keywords), tree_(tree) {}

  std::vector<std::string> read_list(const std::string& key) const {
    const SettingDefinition& setting = *find_setting(key);
    std::vector<std::string> values;
    for (const std::string& argument : find_arguments(key, setting)) {
      const std::vector<std::string> items =
          setting.arity == SettingDefinition::Arity::kList
              ? split(argument, setting.type == "choice" ? " ,;" : ";")
              : std::vector{argument};
      for (const std::string& item : items) values.push_back(require_valid_value(setting, item));
    }
    return values;
  }

  std::optional<std::string> read_text(const std::string& key) const {
    const std::vector<std::string> values = read_list(key);
    return values.empty() ? std::nullopt : std::optional(values.back());
  }

  template <typename Number>
  std::optional<Number> read_number(const std::string& key) const {
    return read_text(key).transform(convert_number<Number>);
  }

  template <typename Enum>
  Enum read_choice(const std::string& key) const {
    const std::vector<std::string>& choices = find_setting(key)->choices;
    return static_cast<Enum>(std::ranges::find(choices, read_list(key).back()) - choices.begin());
  }

  std::optional<StackGrowthLimit> read_growth(const std::string& key) const {
    return read_text(key).transform([](const std::string& value) {
      return value.ends_with('%') ? StackGrowthLimit{.percent = convert_number<double>(value)}
                                  : StackGrowthLimit{.bytes = convert_number<std::int64_t>(value)};
    });
  }

  fs::path read_path(const std::string& key, const fs::path& fallback, const fs::path& base) const {
    return (base / read_text(key).value_or(fallback) / "").lexically_normal().parent_path();
  }

 private:
  // `value` is in canonical form, and within the range of `Number`.
  template <typename Number>
  static Number convert_number(const std::string& value) {
    Number number{};
    std::from_chars(value.data(), value.data() + value.size(), number);
    return number;
  }

  std::vector<std::string> find_arguments(const std::string& key,
                                          const SettingDefinition& setting) const {
    if (const auto given = keywords_.find(key); given != keywords_.end()) return given->second;
    std::string text =
        setting.is_variable ? tree_.get_cache_variable("SMARTEST_" + setting.name) : "";
    if (trim(text).empty()) text = setting.default_value;
    return text.empty() ? std::vector<std::string>() : std::vector{text};
  }

  const Keywords& keywords_;
  const BuildTree& tree_;
};

// Replaces target names in a `command` from the command line. The module expands its own.
std::vector<std::string> expand_target_files(Arguments command, const Project& project,
                                             const Arguments& emulator) {
  static const std::regex target_file(R"(\$<TARGET_FILE:([^>]*)>)");
  for (std::string& argument : command) {
    for (std::smatch match; std::regex_search(argument, match, target_file);) {
      argument =
          match.prefix().str() + project.target(match[1]).output.string() + match.suffix().str();
    }
  }
  const Target* leading = command.empty() ? nullptr : project.find_target(command[0]);
  if (leading != nullptr && leading->kind == TargetKind::kExecutable) {
    command[0] = leading->output;
    command.insert(command.begin(), emulator.begin(), emulator.end());
  }
  return command;
}

// In an absolute `glob`, the path of the source `directory` has no wildcards.
std::string escape_glob_prefix(const std::string& glob, const fs::path& directory) {
  static const std::regex wildcard(R"([[*?])");
  if (!is_within(glob, directory) || fs::exists(glob)) return glob;
  return fs::path(std::regex_replace(directory.string(), wildcard, "[$&]")) /
         fs::path(glob).lexically_relative(directory);
}

void check_combination(const Settings& settings) {
  if (settings.measure.empty() && (!settings.minimises_size() || settings.max_slowdown)) {
    throw Error(
        "{} needs MEASURE: a command that runs the target.",
        settings.max_slowdown ? "MAX_SLOWDOWN" : "OBJECTIVE " + to_string(settings.objective));
  }
  if (settings.max_slowdown && !settings.minimises_size()) {
    throw Error("MAX_SLOWDOWN limits a search for size. Drop it, or OBJECTIVE {}.",
                to_string(settings.objective));
  }
  if (!settings.minimises_size() && settings.scope >= Scope::kFunction) {
    throw Error("SCOPE {} is scored by size. Use SCOPE target with OBJECTIVE {}.",
                to_string(settings.scope), to_string(settings.objective));
  }
}

}  // namespace

std::int64_t parse_bytes(const std::string& name, const std::string& text) {
  return std::stoll(require_valid_value({.name = name, .type = "bytes"}, text));
}

std::string to_string(Scope scope) {
  return find_setting("scope")->choices[static_cast<std::size_t>(scope)];
}

std::string to_string(Objective objective) {
  return find_setting("objective")->choices[static_cast<std::size_t>(objective)];
}

fs::path get_cache_directory(const Keywords& keywords, const BuildTree& tree) {
  return SettingsReader(keywords, tree)
      .read_path("cache_dir", tree.get_work_directory() / ".cache", tree.source_dir);
}

std::vector<Call> read_calls(const BuildTree& tree) {
  std::vector<Call> calls;
  std::error_code error;
  for (const fs::directory_entry& directory :
       fs::directory_iterator(tree.get_work_directory(), error)) {
    const fs::path file = directory.path() / ("settings-" + tree.config + ".txt");
    if (!fs::exists(file, error)) continue;
    Call& call = calls.emplace_back(Call{directory.path().filename()});
    for (const std::string& line : split(read_file(file), "\n")) {
      const std::size_t equals = line.find('=');
      if (equals != std::string::npos)
        call.keywords[line.substr(0, equals)].push_back(line.substr(equals + 1));
    }
  }
  std::ranges::sort(calls, {},
                    [](const Call& call) { return std::stoi(call.keywords.at("order")[0]); });
  return calls;
}

Settings parse_settings(const Keywords& keywords, const Project& project) {
  const BuildTree& tree = project.tree;
  const SettingsReader reader(keywords, tree);
  Settings settings;
  settings.budget = reader.read_number<int>("budget").value_or(settings.budget);
  settings.time_limit = reader.read_number<double>("time_limit");
  settings.seed = reader.read_number<std::uint64_t>("seed").value_or(settings.seed);
  settings.strategy = reader.read_list("strategy").back();
  settings.scope = reader.read_choice<Scope>("scope");
  settings.objective = reader.read_choice<Objective>("objective");
  settings.allow = reader.read_list("allow");
  std::erase(settings.allow, "safe");
  settings.emulate = reader.read_text("emulate") == "on";
  settings.keep_flags = reader.read_text("keep_flags") == "on";
  settings.max_stack_growth = reader.read_growth("max_stack_growth");
  settings.forbid = reader.read_list("forbid");
  settings.exclude_sources = reader.read_list("exclude_sources");
  settings.exclude_targets = reader.read_list("exclude_targets");

  settings.emulator = reader.read_list("emulator");
  if (settings.emulator.empty())
    settings.emulator = split(tree.get_cache_variable("CMAKE_CROSSCOMPILING_EMULATOR"), ";");
  settings.test = expand_target_files(reader.read_list("test"), project, settings.emulator);
  settings.measure = expand_target_files(reader.read_list("measure"), project, settings.emulator);
  settings.test_working_directory =
      reader.read_path("test_working_directory", ".", fs::current_path());
  settings.test_timeout = reader.read_number<double>("test_timeout");
  settings.max_slowdown = reader.read_number<double>("max_slowdown");
  settings.max_flash = reader.read_number<std::int64_t>("max_flash");
  settings.max_ram = reader.read_number<std::int64_t>("max_ram");
  settings.model = reader.read_text("model").value_or("");

  settings.jobs = reader.read_number<int>("jobs").value_or(get_core_count());
  settings.cache_dir = get_cache_directory(keywords, tree);
  settings.output_dir = reader.read_path("output_dir", "smartest", tree.source_dir);
  // The module passes the directory of the call.
  const auto call_directory = keywords.find("source_dir");
  settings.source_dir =
      call_directory == keywords.end() ? tree.source_dir : fs::path(call_directory->second.back());
  for (const std::string& path : reader.read_list("public_inputs"))
    settings.public_inputs.push_back(settings.source_dir / path);
  for (std::string& glob : settings.exclude_sources) {
    for (const fs::path& directory : {settings.source_dir, tree.source_dir})
      glob = escape_glob_prefix(glob, directory);
  }
  settings.variant = reader.read_text("variant").value_or("");
  check_combination(settings);
  return settings;
}

}  // namespace smartest
