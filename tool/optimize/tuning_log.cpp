#include "optimize/tuning_log.h"

#include <algorithm>
#include <cctype>

namespace smartest {

void TuningLog::add_note(const std::string& sentence) {
  if (!std::ranges::contains(notes, sentence)) notes.push_back(sentence);
}

void TuningLog::add_rejection(RejectedOption rejection) {
  const auto known = std::ranges::find_if(rejections, [&](const RejectedOption& earlier) {
    return earlier.flags == rejection.flags &&
           is_same_violation(earlier.violation, rejection.violation);
  });
  if (known == rejections.end()) {
    rejections.push_back(std::move(rejection));
    return;
  }
  std::erase_if(rejection.units,
                [&](auto* unit) { return std::ranges::contains(known->units, unit); });
  if (rejection.units.empty()) return;
  known->units.append_range(rejection.units);
  if (rejection.lost_saving)
    known->lost_saving = known->lost_saving.value_or(0) + *rejection.lost_saving;
}

void TuningLog::add_curve_point(int builds, double cost) {
  if (curve.empty() || cost < curve.back().cost) curve.push_back({builds, cost});
}

void TuningLog::clamp_curve(std::size_t first_index, double cost) {
  const std::vector estimates(curve.begin() + static_cast<std::ptrdiff_t>(first_index),
                              curve.end());
  curve.resize(first_index);
  for (const CurvePoint& point : estimates)
    add_curve_point(point.builds, std::max(point.cost, cost));
}

bool is_same_violation(const Violation& one, const Violation& other) {
  const auto remove_numbers = [](const std::string& message) {
    std::vector<std::string> words = split(message, " ");
    std::erase_if(words, [](const std::string& word) {
      return std::isdigit(static_cast<unsigned char>(word[0])) != 0;
    });
    return words;
  };
  return one.kind == other.kind && remove_numbers(one.message) == remove_numbers(other.message);
}

}  // namespace smartest
