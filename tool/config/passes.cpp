#include "config/passes.h"

#include <algorithm>
#include <map>

#include "support/error.h"
#include "toolchain/settings.h"

namespace smartest {

namespace {

struct PassRule {
  std::string pass_class;
  std::string name;
  std::vector<std::string> spellings;
};

struct PassRules {
  std::vector<PassRule> passes;
  std::vector<std::vector<std::string>> sequences;
};

PassRules read_pass_rules() {
  const fs::path file = get_data_file("rules/passes.txt");
  PassRules rules;
  for (const std::string& line : split(read_file(file), "\r\n")) {
    const std::vector<std::string> arguments = split(line, " \t");
    if (arguments.empty() || arguments[0].starts_with('#') ||
        arguments == std::vector<std::string>{"format", "1"})
      continue;
    if (arguments[0] == "pass" && arguments.size() > 3) {
      rules.passes.push_back(
          {arguments[1], arguments[2], {arguments.begin() + 3, arguments.end()}});
    } else if (arguments[0] == "sequence") {
      rules.sequences.emplace_back(arguments.begin() + 1, arguments.end());
    } else {
      throw Error("{} is corrupt or from a newer Smartest, at '{}'. Install Smartest again.",
                  file.string(), line);
    }
  }
  return rules;
}

// Clang implements these flags as passes of its default pipeline, which a custom one would omit.
std::optional<std::string> find_pipeline_dependent_flag(const Arguments& flags) {
  static const std::vector<std::string> kGlobs = split(
      "-fsanitize* -fprofile* -fcs-profile* -ftest-coverage --coverage -finstrument-function* -pg "
      "-fmemory-profile* -fpass-plugin* -flto* -fopenmp* -D_FORTIFY_SOURCE "
      "-D_FORTIFY_SOURCE=[1-9]",
      " ");
  const auto found = std::ranges::find_if(
      flags, [](const std::string& flag) { return matches_any_glob(kGlobs, flag); });
  return found == flags.end() ? std::nullopt : std::optional(*found);
}

Value make_sequence_value(const std::vector<std::string>& spellings) {
  return {.compile = {format_pass_sequence_flag(spellings)}};
}

// A recent opt accepts every first spelling, so one probe is usually enough.
std::vector<std::string> probe_pass_spellings(const std::vector<PassRule>& passes,
                                              const FlagProber& prober) {
  std::vector<std::string> first;
  std::vector<std::string> all;
  for (const PassRule& pass : passes) {
    first.push_back(pass.spellings[0]);
    all.append_range(pass.spellings);
  }
  if (prober({make_sequence_value(first)})[0]) return first;

  std::vector<Value> values;
  values.reserve(all.size());
  for (const std::string& spelling : all) values.push_back(make_sequence_value({spelling}));
  const std::vector<bool> is_supported = prober(values);
  std::vector<std::string> accepted;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (is_supported[i]) accepted.push_back(all[i]);
  }
  return accepted;
}

std::optional<std::string> find_pass_omission_reason(const PassRule& pass,
                                                     const SpaceRequest& request) {
  if (pass.pass_class != "safe" && !std::ranges::contains(request.allow, pass.pass_class)) {
    return "needs ALLOW " + pass.pass_class;
  }
  for (const std::string& glob : request.forbid) {
    if (matches_glob(glob, pass.name) || matches_glob(glob, pass.spellings[0])) {
      return "FORBID " + glob;
    }
  }
  return std::nullopt;
}

}  // namespace

void select_passes(const SpaceRequest& request, const FlagProber& prober, Selection& selection) {
  const auto omit_all = [&](const std::string& reason) {
    selection.omitted.push_back({format_pass_sequence_flag({"..."}), reason});
  };
  if (request.compiler.family != "clang") return omit_all("only Clang's passes can be reordered");
  if (const auto flag = find_pipeline_dependent_flag(normalize_flags(request.compile_flags))) {
    return omit_all("the project sets " + *flag);
  }

  PassRules rules = read_pass_rules();
  std::erase_if(rules.passes, [&](const PassRule& pass) {
    const std::optional<std::string> reason = find_pass_omission_reason(pass, request);
    if (reason) selection.omitted.push_back({pass.spellings[0], *reason});
    return reason.has_value();
  });
  const std::vector<std::string> accepted = probe_pass_spellings(rules.passes, prober);
  if (!std::ranges::contains(accepted, "Oz"))
    return omit_all("the -Oz pipeline is forbidden, or opt cannot run it");

  SearchSpace& space = selection.space;
  std::map<std::string, std::uint16_t> indices;
  for (const PassRule& pass : rules.passes) {
    const auto spelling = std::ranges::find_first_of(pass.spellings, accepted);
    if (spelling == pass.spellings.end()) {
      selection.omitted.push_back({pass.spellings[0], "opt does not take it"});
    } else {
      indices[pass.name] = static_cast<std::uint16_t>(space.passes.size());
      space.passes.push_back(*spelling);
    }
  }
  for (const std::vector<std::string>& names : rules.sequences) {
    std::vector<std::uint16_t>& sequence = space.sequences.emplace_back();
    for (const std::string& name : names) {
      if (indices.contains(name)) sequence.push_back(indices[name]);
    }
  }
}

}  // namespace smartest
