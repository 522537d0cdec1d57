#include "config/unsound_flags.h"

#include <algorithm>
#include <format>

#include "config/catalogue.h"
#include "toolchain/effective_flags.h"
#include "toolchain/settings.h"

namespace smartest {
namespace {

bool contains_match(const Arguments& settings, const std::vector<std::string>& globs) {
  return std::ranges::any_of(settings, [&](auto& flag) { return matches_any_glob(globs, flag); });
}

bool meets_conditions(const Rule& rule, const Compiler& compiler, const Arguments& project) {
  return (rule.architectures.empty() ||
          std::ranges::contains(rule.architectures, compiler.architecture)) &&
         std::stoi(compiler.version) > rule.after && !contains_match(project, rule.unless) &&
         (rule.needs.empty() || contains_match(project, rule.needs));
}

bool is_exempt(const Rule& rule, const TunedSettings& settings) {
  if (settings.lto_link) return contains_match(*settings.lto_link, rule.except);
  return contains_match(settings.project, rule.except) ||
         contains_match(settings.tuned, rule.except);
}

}  // namespace

std::optional<std::string> find_unsound_flag(const Compiler& compiler,
                                             const TunedSettings& settings) {
  for (const Rule& rule : get_shipped_catalogue(compiler.family)) {
    if (rule.unsound_reason.empty()) continue;
    const std::string& flag = rule.option.values[1].compile.at(0);
    if (std::ranges::contains(settings.tuned, flag) &&
        meets_conditions(rule, compiler, settings.project) && !is_exempt(rule, settings))
      return std::format("{} {}", flag, rule.unsound_reason);
  }
  return std::nullopt;
}

std::optional<std::string> find_unsound_flag(const Compiler& compiler, const TranslationUnit& unit,
                                             const Arguments& tuned_flags, const Target& target,
                                             const Arguments& tuned_link_flags) {
  TunedSettings settings{normalize_flags(get_effective_flags({unit.arguments, unit.directory})),
                         normalize_flags(tuned_flags)};
  if (enables_lto(settings.project) || enables_lto(settings.tuned)) {
    Arguments link_flags;
    if (target.is_linked())
      link_flags = get_effective_link_flags({target.commands[0], target.directory});
    link_flags.append_range(tuned_link_flags);
    settings.lto_link = normalize_flags(link_flags);
  }
  return find_unsound_flag(compiler, settings);
}

}  // namespace smartest
