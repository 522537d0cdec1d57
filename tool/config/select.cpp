#include "config/select.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "config/catalogue.h"
#include "config/passes.h"
#include "config/unsound_flags.h"
#include "toolchain/effective_flags.h"
#include "toolchain/settings.h"

namespace smartest {
namespace {

using Reason = std::optional<std::string>;

std::vector<std::string> get_all_flags(const Value& value) {
  Arguments flags = value.compile;
  flags.append_range(value.link);
  return flags;
}

bool binds_at_load(const Arguments& link_flags) {
  bool binds = false;
  for (const std::string& setting : normalize_flags(link_flags)) {
    if (std::ranges::contains(
            std::to_array<std::string_view>({"-static", "--static", "-static-pie"}), setting))
      return true;
    if (setting == "-Wl,-znow" || setting == "-Wl,-zlazy") binds = setting == "-Wl,-znow";
  }
  return binds;
}

// Filters the catalogue's values for one file, without running the compiler.
class Selector {
 public:
  explicit Selector(const SpaceRequest& request)
      : request_(request),
        settings_(normalize_flags(request.compile_flags)),
        allow_(request.allow) {
    for (const std::string& setting : normalize_flags(request.link_flags)) {
      // These link flags do not affect the file.
      if (!matches_glob("-[ODU]*", setting)) settings_.push_back(setting);
    }
    for (const std::string& setting : settings_) settings_by_key[get_flag_key(setting)] = setting;
    allow_.emplace_back("safe");
    if (request.lto || enables_lto(settings_)) allow_.emplace_back("lto");
    if (binds_at_load(request.link_flags) && !request.is_linked_elsewhere)
      allow_.emplace_back("bind-now");
    for (const Rule& rule : get_shipped_catalogue(request.compiler.family)) {
      if (!rule.with.empty()) add_companion(rule);
    }
  }

  // A rule for another architecture or kind of search is not reported as an omission.
  bool is_applicable(const Rule& rule) const {
    const auto includes_or_is_empty = [](const std::vector<std::string>& list,
                                         const std::string& word) {
      return list.empty() || std::ranges::contains(list, word);
    };
    return includes_or_is_empty(rule.architectures, request_.compiler.architecture) &&
           includes_or_is_empty(rule.languages, request_.language) &&
           (request_.for_speed || !rule.for_speed) && (request_.lto || !rule.for_lto) &&
           (rule.needs.empty() || find_setting(rule.needs));
  }

  Reason find_omission_reason(const Rule& rule, const Value& value) const {
    if (Reason reason = find_project_conflict(rule, value)) return reason;
    if (!std::ranges::contains(allow_, rule.option.option_class))
      return "needs ALLOW " + rule.option.option_class;
    if (!rule.kinds.empty() && !std::ranges::contains(rule.kinds, request_.kind)) {
      return "only for a target of kind " + join(rule.kinds, " or ");
    }
    std::vector<std::string> spellings = get_all_flags(add_companion_flags(rule, value));
    TunedSettings tuned{settings_, normalize_flags(spellings)};
    if (request_.lto) {
      tuned.lto_link = normalize_flags(request_.link_flags);
      tuned.lto_link->append_range(normalize_flags(adapt_value(rule, value).link));
    }
    if (Reason reason = find_unsound_flag(request_.compiler, tuned)) return reason;
    // When such a pragma ends, newer GCCs set the macro by the level, which undoes our -D or -U.
    if (request_.has_optimize_pragma && request_.compiler.family == "gcc" &&
        (std::ranges::contains(spellings, "-U__OPTIMIZE_SIZE__") ||
         std::ranges::contains(spellings, "-D__OPTIMIZE_SIZE__"))) {
      return "the file has #pragma GCC optimize";
    }
    spellings.append_range(normalize_flags(spellings));
    spellings.push_back(value.name());
    for (const std::string& glob : request_.forbid) {
      const auto matches = [&](const std::string& flag) { return matches_glob(glob, flag); };
      if (std::ranges::any_of(spellings, matches)) return "FORBID " + glob;
    }
    if (is_compiler_too_old(rule)) return "needs a newer compiler";
    return std::nullopt;
  }

  // `listed` with its companion flags and, under LTO, its link flags.
  Value adapt_value(const Rule& rule, const Value& listed) const {
    Value value = add_companion_flags(rule, listed);
    if (value.compile != listed.compile) value.listed_as = join(listed.compile);
    if (request_.lto && value.link.empty()) value.link = get_lto_link_flags(value.compile);
    return value;
  }

 private:
  // A flag that restores what the project's flags imply, for the values that would override it.
  struct Companion {
    const std::vector<std::string>* globs;
    std::string flag;
  };

  void add_companion(const Rule& rule) {
    if (!is_applicable(rule) || is_compiler_too_old(rule) || find_setting(rule.unless)) return;
    const std::string& flag = rule.option.values[1].compile.at(0);
    if (!settings_by_key.contains(get_flag_key(flag))) companions_.push_back({&rule.with, flag});
  }

  Value add_companion_flags(const Rule& rule, Value value) const {
    if (value.compile.empty()) return value;
    for (const std::string& setting : request_.compile_flags) {
      if (matches_any_glob(rule.repeat, setting)) value.compile.push_back(setting);
    }
    for (const auto& [globs, flag] : companions_) {
      if (matches_any_glob(*globs, value.compile[0])) value.compile.push_back(flag);
    }
    return value;
  }

  bool is_compiler_too_old(const Rule& rule) const {
    return std::stoi(request_.compiler.version) <= rule.after;
  }

  Reason find_setting(const std::vector<std::string>& globs) const {
    for (const std::string& setting : settings_) {
      if (matches_any_glob(globs, setting)) return setting;
    }
    return std::nullopt;
  }

  // A value may repeat some of the project's settings, but must add one and contradict none.
  Reason find_project_conflict(const Rule& rule, const Value& value) const {
    Reason repeated;
    bool adds = false;
    for (const std::string& setting : normalize_flags(get_all_flags(value))) {
      const auto set = settings_by_key.find(get_flag_key(setting));
      if (set != settings_by_key.end() && set->second == setting) {
        repeated = "the project already has " + setting;
      } else if (std::ranges::find(companions_, setting, &Companion::flag) != companions_.end()) {
        repeated = "the project's level implies " + setting;
      } else if (set == settings_by_key.end() || setting.starts_with("-O")) {
        adds = true;
      } else {
        return "the project sets " + set->second;
      }
    }
    if (!adds) return repeated;
    if (const Reason setting = find_setting(rule.unless)) return "the project sets " + *setting;
    return std::nullopt;
  }

  // Under LTO the link generates the code. GCC takes the same flags there; LLVM's own options
  // reach it through the linker, as does -mno-outline. Clang has recorded the rest in the bitcode.
  Arguments get_lto_link_flags(const Arguments& compile) const {
    if (request_.compiler.family == "gcc") return remove_preprocessor_flags(compile);
    Arguments flags;
    for (std::size_t i = 0; i < compile.size(); ++i) {
      if (compile[i] == "-mno-outline") flags.push_back(compile[i]);
      if (i > 0 && compile[i - 1] == "-mllvm") flags.push_back("-Wl,-plugin-opt=" + compile[i]);
    }
    return flags;
  }

  const SpaceRequest& request_;
  std::vector<std::string> settings_;
  std::map<std::string, std::string> settings_by_key;  // The last setting with each key.
  std::vector<std::string> allow_;
  std::vector<Companion> companions_;
};

void remove_unsupported_values(const FlagProber& prober, Selection& selection) {
  std::vector<Value> values;
  for (const Option& option : selection.space.options) {
    values.insert(values.end(), option.values.begin() + 1, option.values.end());
  }
  const std::vector<bool> is_supported = prober(values);
  auto is_value_supported = is_supported.begin();
  for (Option& option : selection.space.options) {
    std::vector<Value> supported_values(1);
    for (std::size_t i = 1; i < option.values.size(); ++i) {
      if (*is_value_supported++) {
        supported_values.push_back(option.values[i]);
      } else {
        selection.omitted.push_back({option.values[i].name(), "the toolchain does not take it"});
      }
    }
    option.values = std::move(supported_values);
  }
  std::erase_if(selection.space.options,
                [](const Option& option) { return option.values.size() == 1; });
}

// Rules with the same name add values to the same option.
Option& find_or_add_option(const Rule& rule, SearchSpace& space) {
  const auto found = std::ranges::find(space.options, rule.option.name, &Option::name);
  if (found != space.options.end()) return *found;
  Option& option = space.options.emplace_back(rule.option);
  option.values.resize(1);
  return option;
}

SpaceRequest resolve_effective_flags(SpaceRequest request) {
  request.compile_flags = get_effective_flags({request.compile_flags, request.directory});
  request.link_flags = get_effective_link_flags({request.link_flags, request.link_directory});
  return request;
}

}  // namespace

const std::vector<std::string>& get_option_classes() {
  static const std::vector<std::string> kClasses = {
      "lto",       "gc-sections",     "layout",       "bind-now",    "no-unwind-tables",
      "fast-math", "merge-constants", "no-hardening", "experimental"};
  return kClasses;
}

Selection select_space(const SpaceRequest& original_request, const FlagProber& prober) {
  const SpaceRequest request = resolve_effective_flags(original_request);
  const Selector selector(request);
  Selection selection;
  std::vector<std::string> offered;
  for (const Rule& rule : get_shipped_catalogue(request.compiler.family)) {
    if (!rule.with.empty() || !rule.unsound_reason.empty() || !selector.is_applicable(rule))
      continue;
    for (std::size_t i = 1; i < rule.option.values.size(); ++i) {
      const Value& value = rule.option.values[i];
      if (const Reason reason = selector.find_omission_reason(rule, value)) {
        selection.omitted.push_back({value.name(), *reason});
      } else {
        find_or_add_option(rule, selection.space)
            .values.push_back(selector.adapt_value(rule, value));
        offered.push_back(value.name());
      }
    }
  }
  // A value may be on several lines, with different conditions.
  std::erase_if(selection.omitted,
                [&](auto& omission) { return std::ranges::contains(offered, omission.flag); });
  remove_unsupported_values(prober, selection);
  if (request.passes) select_passes(request, prober, selection);
  return selection;
}

}  // namespace smartest
