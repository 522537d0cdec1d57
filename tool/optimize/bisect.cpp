#include "optimize/bisect.h"

#include <algorithm>
#include <utility>

namespace smartest {

TuningConfig concatenate_changes(std::span<const ConfigChange> changes) {
  TuningConfig config;
  for (const ConfigChange& change : changes) config.add(change.config);
  return config;
}

BisectionLimit::BisectionLimit(Budget& budget, ProgressObserver& observer, std::string stage,
                               int max_links)
    : budget_(budget),
      observer_(observer),
      stage_(std::move(stage)),
      remaining_links_(std::min(max_links, budget.get_remaining_bisection_links())) {}

void BisectionLimit::start() {
  if (!std::exchange(is_started_, true)) observer_.start_stage(stage_, remaining_links_);
}

bool BisectionLimit::try_spend_link() {
  if (!is_started_) return true;
  if (remaining_links_ <= 0) return false;
  --remaining_links_;
  budget_.spend_bisection_link();
  observer_.advance_stage(1);
  return true;
}

BisectionResult bisect_changes(TuningConfig accepted, std::vector<ConfigChange> changes,
                               const ChangeTest& test, BisectionLimit& limit) {
  BisectionResult result{std::move(accepted)};
  std::vector<std::span<ConfigChange>> pending{changes};
  for (bool is_first = true; !pending.empty(); is_first = false) {
    const std::span<ConfigChange> group = pending.back();
    pending.pop_back();
    if (group.empty()) continue;
    if (!is_first && limit.get_remaining_links() <= 0) {
      result.untested_count += group.size();
      continue;
    }
    std::expected<TuningConfig, Split> outcome = test(result.accepted, group);
    if (outcome) {
      result.accepted = std::move(*outcome);
      continue;
    }
    if (group.size() == 1) continue;
    const Split& split = outcome.error();
    std::size_t first_size = group.size();
    if (split.is_suspect)
      first_size -= std::ranges::stable_partition(group, std::not_fn(split.is_suspect)).size();
    if (split.drops_suspects && first_size < group.size()) {
      pending.push_back(group.first(first_size));
      continue;
    }
    // The last links go to the pending groups, which are larger and more likely to pass.
    if (limit.get_remaining_links() <= std::ssize(pending)) {
      result.untested_count += group.size();
      continue;
    }
    limit.start();
    if (first_size == 0 || first_size == group.size()) first_size = group.size() / 2;
    pending.insert(pending.end(), {group.subspan(first_size), group.first(first_size)});
  }
  return result;
}

}  // namespace smartest
