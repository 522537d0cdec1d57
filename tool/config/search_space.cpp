#include "config/search_space.h"

#include <algorithm>

namespace smartest {

std::string Value::name() const {
  Arguments flags = compile;
  for (const std::string& flag : link) {
    if (!std::ranges::contains(compile, flag)) flags.push_back(flag);
  }
  return join(flags);
}

std::size_t Candidate::get(std::size_t option) const {
  const auto found = std::ranges::lower_bound(choices_, option, {}, &Choice::option);
  return found != choices_.end() && found->option == option ? found->value : 0;
}

void Candidate::set(std::size_t option, std::size_t value) {
  auto place = std::ranges::lower_bound(choices_, option, {}, &Choice::option);
  if (place != choices_.end() && place->option == option) place = choices_.erase(place);
  if (value != 0) {
    choices_.insert(place, {static_cast<std::uint16_t>(option), static_cast<std::uint16_t>(value)});
  }
}

Candidate Candidate::with(std::size_t option, std::size_t value) const {
  Candidate changed = *this;
  changed.set(option, value);
  return changed;
}

std::vector<std::string> SearchSpace::compile_flags(const Candidate& candidate) const {
  Arguments flags;
  for (const auto [option, value] : candidate.choices()) {
    flags.append_range(options[option].values[value].compile);
  }
  if (!candidate.passes.empty()) {
    std::vector<std::string> sequence;
    sequence.reserve(candidate.passes.size());
    for (const std::size_t pass : candidate.passes) sequence.push_back(passes[pass]);
    flags.push_back(format_pass_sequence_flag(sequence));
  }
  return flags;
}

SearchSpace SearchSpace::where(const std::function<bool(const Option&)>& keep) const {
  SearchSpace narrowed = *this;
  std::erase_if(narrowed.options, [&](const Option& option) { return !keep(option); });
  return narrowed;
}

SearchSpace SearchSpace::without_image_wide() const {
  return where([](const Option& option) { return !option.image_wide; });
}

std::string format_pass_sequence_flag(const std::vector<std::string>& passes) {
  return "-DSMARTEST_PASSES=" + join(passes, ",");
}

}  // namespace smartest
