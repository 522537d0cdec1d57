#include "lockfile/lock_file_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <set>

#include "lockfile/cmake_syntax.h"
#include "support/error.h"

namespace smartest {
namespace {

constexpr std::string_view kFormatMarker = "(smartest_format ";
constexpr std::string_view kCommonMarker = "<common>";

template <typename Number>
std::optional<Number> parse_integer(const std::string& digits) {
  Number value = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return failure == std::errc() && *end == 0 ? std::optional(value) : std::nullopt;
}

// Both sides of each conflict stay, and are then doubled lines. Line numbers do not change.
std::string remove_conflict_markers(std::string_view text) {
  std::string kept;
  bool in_ancestor = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const bool is_marker = std::ranges::contains(
        std::to_array<std::string_view>({"<<<<<<<", "|||||||", "=======", ">>>>>>>"}),
        line.substr(0, 7));
    if (is_marker) in_ancestor = line.starts_with('|');
    if (!is_marker && !in_ancestor) kept += line;
    kept += '\n';
  }
  return kept;
}

// The variables that a tuning file sets, without their prefix.
class LockFileFields {
 public:
  explicit LockFileFields(std::string_view text) {
    for (const CMakeCall& call : parse_cmake(remove_conflict_markers(text))) {
      const std::vector<std::string>& words = call.arguments;
      if (call.command == "set" && !words.empty()) {
        std::vector<std::string> value(words.begin() + 1, words.end());
        std::erase(value, "");
        if (!values_.emplace(words[0], value).second) duplicate_key_ = words[0];
      } else if (call.command == "list" && words.size() == 5 && words[1] == "smartest_sources") {
        std::vector<std::string>& lines = sources_[{words[2], words[3]}];
        lines.push_back(words[4]);
        if (lines.size() > 1) duplicate_key_ = words[3];
      } else {
        throw Error("line {} is not part of a tuning", call.line);
      }
    }
  }

  std::optional<std::vector<std::string>> optional(const std::string& name) const {
    const auto found = values_.find("smartest_" + name);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  std::vector<std::string> list(const std::string& name) const {
    const std::optional<std::vector<std::string>> words = optional(name);
    if (!words) throw Error("smartest_{} is missing", name);
    return *words;
  }

  std::string text(const std::string& name) const { return join(list(name)); }

  template <typename Number = std::int64_t>
  Number number(const std::string& name) const {
    const std::optional<Number> value = parse_integer<Number>(text(name));
    if (!value) throw Error("smartest_{} is not a number", name);
    return *value;
  }

  std::vector<TunedSource> sources() const {
    const std::vector<std::string> common =
        shell_split(join(optional("common_flags").value_or(std::vector<std::string>())));
    std::vector<TunedSource> sources;
    for (const auto& [key, lines] : sources_) {
      if (std::ranges::count(lines, lines[0]) < std::ssize(lines)) continue;
      Arguments& flags = sources.emplace_back(TunedSource{key.first, key.second, {}}).flags;
      for (const std::string& word : shell_split(lines[0])) {
        flags.append_range(word == kCommonMarker ? common : std::vector<std::string>{word});
      }
    }
    return sources;
  }

  const std::string& get_duplicate_key() const { return duplicate_key_; }

 private:
  std::map<std::string, std::vector<std::string>> values_;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> sources_;
  std::string duplicate_key_;
};

LockFile make_lock_file_from(const LockFileFields& fields, int format) {
  LockFile lock_file{
      .target = fields.text("target"),
      .config = fields.text("config"),
      .processor = fields.text("processor"),
      .language = fields.text("language"),
      .compiler_id = fields.text("compiler_id"),
      .compiler_version = fields.text("compiler_version"),
      .identity = {fields.list("machine_flags"), fields.list("definitions"),
                   fields.list("linker_scripts"), fields.optional("variables"),
                   fields.optional("headers").value_or(std::vector<std::string>())},
      .seed = fields.number<std::uint64_t>("seed"),
      .sources = fields.sources(),
      .link_flags = shell_split(fields.text("link_flags")),
      .classes = fields.optional("classes").value_or(std::vector<std::string>()),
      .earlier_links = fields.optional("earlier_links").value_or(std::vector<std::string>()),
      .overridden = fields.optional("overridden")};
  if (format == 1) {
    lock_file.baseline = {fields.number("baseline_flash"), fields.number("baseline_ram")};
    lock_file.tuned = {fields.number("tuned_flash"), fields.number("tuned_ram")};
    lock_file.inputs_hash = fields.text("inputs_hash");
    lock_file.image_hash = fields.text("image_hash");
  }
  if (!fields.get_duplicate_key().empty())
    lock_file.merge_damage = "it has two lines for " + fields.get_duplicate_key();
  return lock_file;
}

// The longest run of flags that every tuned file has. A run, because their order matters.
Arguments find_common_flags(const std::vector<TunedSource>& sources) {
  std::vector<const std::vector<std::string>*> lists;
  for (const TunedSource& source : sources) {
    if (!source.flags.empty()) lists.push_back(&source.flags);
  }
  if (lists.size() < 2) return {};
  const auto takes_next = [](const std::string& word) {
    return std::ranges::contains(std::to_array<std::string_view>({"-mllvm", "--param", "-Xclang"}),
                                 word);
  };
  const std::vector<std::string>& first = *lists[0];
  std::vector<std::string> longest;
  for (auto start = first.begin(); start != first.end(); ++start) {
    if (start != first.begin() && takes_next(start[-1])) continue;
    for (auto last = start + std::min(std::ssize(longest), first.end() - start);
         last != first.end(); ++last) {
      const std::vector<std::string> run(start, last + 1);
      const auto has_run = [&](const std::vector<std::string>* flags) {
        return std::search(flags->begin(), flags->end(), run.begin(), run.end()) != flags->end();
      };
      if (!std::ranges::all_of(lists, has_run)) break;
      if (!takes_next(*last)) longest = run;
    }
  }
  return longest;
}

std::string format_flags(const Arguments& flags, const std::vector<std::string>& common) {
  const auto run = std::search(flags.begin(), flags.end(), common.begin(), common.end());
  if (common.empty() || run == flags.end()) return shell_join(flags);
  std::vector<std::string> parts = {shell_join({flags.begin(), run}), std::string(kCommonMarker),
                                    shell_join({run + std::ssize(common), flags.end()})};
  std::erase(parts, "");
  return join(parts);
}

}  // namespace

// Git takes changes to neighbouring lines for a conflict, so a blank line follows each that varies.
std::string format_lock_file(const LockFile& lock_file) {
  std::string text = "# Written by Smartest. Commit it; ../flags.cmake applies it.\n";
  // With no argument, set() would leave the variable undefined.
  const auto set = [&](std::string_view name, const std::vector<std::string>& words,
                       std::string_view after = "") {
    text +=
        std::format("set(smartest_{}{})\n{}", name,
                    cmake_arguments(words.empty() ? std::vector<std::string>{""} : words), after);
  };
  text += std::format("set(smartest_format {})\n", kLockFileFormat);
  set("target", {lock_file.target});
  text += std::format("set(smartest_seed {})\n", lock_file.seed);

  text += "\n# The build that it is for.\n";
  set("config", {lock_file.config});
  set("processor", {lock_file.processor});
  set("language", {lock_file.language});
  set("compiler_id", {lock_file.compiler_id});
  set("compiler_version", {lock_file.compiler_version}, "\n");
  set("machine_flags", lock_file.identity.machine_flags);
  set("linker_scripts", lock_file.identity.linker_scripts);
  if (lock_file.identity.variables) set("variables", *lock_file.identity.variables);
  set("definitions", lock_file.identity.definitions, "\n");
  set("headers", lock_file.identity.headers, "\n");

  text += "# The classes of options that it uses, and the project's flags that it overrides.\n";
  set("classes", lock_file.classes, "\n");
  if (lock_file.overridden) set("overridden", *lock_file.overridden, "\n");

  text += "# The flags: of the link, those that all tuned files share, then each file's.\n";
  if (!lock_file.earlier_links.empty()) set("earlier_links", lock_file.earlier_links);
  set("link_flags", {shell_join(lock_file.link_flags)}, "\n");
  std::vector<TunedSource> sources = lock_file.sources;
  std::sort(sources.begin(), sources.end());
  const std::vector<std::string> common = find_common_flags(sources);
  set("common_flags", {shell_join(common)});
  for (const auto& [target, name, flags] : sources) {
    text += std::format("\nlist(APPEND smartest_sources{})\n",
                        cmake_arguments({target, name, format_flags(flags, common)}));
  }
  return text;
}

bool is_lock_file(std::string_view text) {
  return text.contains(kFormatMarker);
}

bool is_truncated(std::string_view text) {
  if (text.contains("\n>>>>>>>") || parse_format_number(text) > kLockFileFormat) return false;
  std::string code;
  for (const std::string& line : split(text, "\n")) {
    const std::size_t comment = line.find('#', line.rfind('"') + 1);
    code += trim(std::string_view(line).substr(0, comment));
  }
  return !code.ends_with(')') || !code.contains("smartest_link_flags");
}

int parse_format_number(std::string_view text) {
  const std::string_view rest = trim(text.substr(text.find(kFormatMarker) + kFormatMarker.size()));
  int format = 0;
  std::from_chars(rest.data(), rest.data() + rest.size(), format);
  return format;
}

LockFile parse_lock_file(std::string_view text, const fs::path& name_for_errors) {
  // A newer format need not parse, so its number is read first.
  const int format = parse_format_number(text);
  if (format > kLockFileFormat) {
    throw Error("{} has format {}, from a newer Smartest. Upgrade Smartest, or delete the file.",
                name_for_errors.string(), format);
  }
  try {
    // Branches that meet across an upgrade leave lines of both formats.
    const LockFileFields fields(text);
    LockFile lock_file =
        make_lock_file_from(fields, text.contains("\n=======") ? kLockFileFormat : format);
    if (text.contains("\n=======")) lock_file.merge_damage = "it has a merge conflict";
    return lock_file;
  } catch (const Error& damage) {
    throw Error("{} is damaged: {}. Restore it, or delete it and tune again.",
                name_for_errors.string(), damage.what());
  }
}

std::string format_result(const LockFile& lock_file, const std::string& lock_file_text,
                          const SharedRules& rules) {
  std::string entries;
  for (const std::string& definition : lock_file.switches) entries += "\nswitch " + definition;
  for (const std::string& input : lock_file.inputs) entries += "\ninput " + input;
  const auto digest = [&](const std::string& text) {
    return rules.ask_each("text_digest", {text})[0];
  };
  const bool with_hashes = !lock_file.has_private_hashes;
  return std::format(
      "# Written by Smartest. Commit it: it says what was measured, and from which inputs.\n"
      "result baseline_flash={} baseline_ram={} tuned_flash={} tuned_ram={} inputs_hash={} "
      "image_hash={} seal={}{}\n",
      lock_file.baseline.flash, lock_file.baseline.ram, lock_file.tuned.flash, lock_file.tuned.ram,
      with_hashes ? lock_file.inputs_hash : "", with_hashes ? lock_file.image_hash : "",
      digest(digest(lock_file_text) + entries), entries);
}

void parse_result(std::string_view text, LockFile& lock_file) {
  std::map<std::string, std::string> fields;
  int results = 0;
  for (const std::string& line : split(text, "\r\n")) {
    const std::string rest(trim(line.substr(line.find(' ') + 1)));
    if (line.starts_with("input ")) lock_file.inputs.push_back(rest);
    if (line.starts_with("switch ")) lock_file.switches.push_back(rest);
    if (!line.starts_with("result ")) continue;
    ++results;
    for (const std::string& field : split(rest, " ")) {
      fields[field.substr(0, field.find('='))] = field.substr(field.find('=') + 1);
    }
  }
  // After a merge there is one for each branch, and neither is that of the merged sources.
  if (results != 1) {
    lock_file.inputs.clear();
    return;
  }
  const auto size = [&](const char* name) {
    return parse_integer<std::int64_t>(fields[name]).value_or(0);
  };
  lock_file.baseline = {size("baseline_flash"), size("baseline_ram")};
  lock_file.tuned = {size("tuned_flash"), size("tuned_ram")};
  lock_file.inputs_hash = fields["inputs_hash"];
  lock_file.image_hash = fields["image_hash"];
}

std::vector<std::string> get_used_classes(const LockFile& lock_file, const SharedRules& rules) {
  std::set<std::string> flags(lock_file.link_flags.begin(), lock_file.link_flags.end());
  for (const TunedSource& source : lock_file.sources) {
    flags.insert(source.flags.begin(), source.flags.end());
  }
  const std::vector<std::string> shown =
      split(rules.ask_each("get_option_classes", {join({flags.begin(), flags.end()})})[0], ";");
  std::set<std::string> classes(shown.begin(), shown.end());
  classes.insert(lock_file.classes.begin(), lock_file.classes.end());
  return {classes.begin(), classes.end()};
}

std::string fill_template(const fs::path& name, const std::map<std::string, std::string>& values) {
  std::string text = read_file(get_data_file("cmake/generated" / name));
  // Values escape their own @, so none is replaced in turn.
  for (const auto& [key, value] : values) text = replace_all(text, std::format("@{}@", key), value);
  return text;
}

}  // namespace smartest
