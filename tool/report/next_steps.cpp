#include "report/next_steps.h"

#include <algorithm>
#include <format>

#include "report/wording.h"

namespace smartest {
namespace {

constexpr std::size_t max_step_count = 3;

NextStep make_step(const Report::ClassEstimate& estimate) {
  const auto& [name, bytes, remark] = estimate;
  return {bytes, std::format("Add ALLOW {}{}.", name, remark.empty() ? "" : ", " + remark)};
}

NextStep make_step(const Report::RejectedOption& rejected) {
  const std::string advice =
      rejected.remedy.empty() ? format_rejection_reason(rejected) : rejected.remedy;
  return {rejected.cost.value_or(0),
          std::format("Win back {}{}: {}", rejected.flags,
                      rejected.file.empty() ? "" : " for " + rejected.file,
                      format_sentence(advice.substr(0, advice.find('\n'))))};
}

NextStep make_step(const Report::Advice& advice) {
  const std::string chain = format_reference_chain(advice.chain, advice.place);
  return {advice.saved.flash, std::format("Do without {}: {}.", advice.title, advice.remedy),
          (chain.empty() ? "" : chain + "; ") + format_measurement_basis(advice)};
}

}  // namespace

std::vector<NextStep> collect_next_steps(const Report& report) {
  std::vector<NextStep> steps;
  steps.reserve(report.classes_off.size() + report.refusals.size());
  for (const auto& estimate : report.classes_off) steps.push_back(make_step(estimate));
  for (const auto& rejected : report.refusals) steps.push_back(make_step(rejected));
  if (report.libraries) {
    for (const auto& advice : report.libraries->advice) steps.push_back(make_step(advice));
  }
  std::erase_if(steps, [](const NextStep& step) { return step.bytes <= 0; });
  std::ranges::stable_sort(steps, std::greater{}, &NextStep::bytes);
  steps.resize(std::min(steps.size(), max_step_count));
  return steps;
}

}  // namespace smartest
