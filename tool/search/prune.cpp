// Removes the values that the best candidate does not need, by delta debugging. Those least likely
// to matter are tried first and in the largest groups. A group that is needed is split in two.
#include <algorithm>
#include <deque>

#include "search/strategies.h"
#include "search/surrogate_model.h"

namespace smartest {
namespace {

using OptionGroup = std::vector<std::size_t>;

Candidate remove_options(Candidate candidate, const OptionGroup& group) {
  for (const std::size_t option : group) candidate.set(option, 0);
  return candidate;
}

// Groups of options that together change little of the code, so that each can probably be removed.
std::deque<OptionGroup> find_removal_groups(const Search& search) {
  std::vector<Move> moves =
      SurrogateModel(search.space(), search.problem().model).predict_moves(search);
  std::erase_if(moves, [](const Move& move) { return !move.is_set; });
  std::ranges::stable_sort(moves, {}, &Move::coverage);
  std::deque<OptionGroup> groups;
  constexpr float kGroupCoverage = 0.15F;
  float coverage = kGroupCoverage;
  for (const Move& move : moves) {
    coverage += move.coverage;
    if (coverage >= kGroupCoverage) {
      groups.emplace_back();
      coverage = move.coverage;
    }
    groups.back().push_back(move.choice.option);
  }
  return groups;
}

// Each group can be removed alone. Removes all if that costs nothing, else the most that it can
// from the front of the list.
Task<> remove_together(Search& search, Candidate start, std::vector<OptionGroup> groups) {
  std::vector<Candidate> steps;
  steps.reserve(groups.size());
  for (const OptionGroup& group : groups) {
    steps.push_back(remove_options(steps.empty() ? start : steps.back(), group));
  }
  co_await search.score_one(steps.back());
  if (search.best() != steps.back()) co_await search.score(steps);
}

}  // namespace

Task<> prune(Search& search) {
  std::deque<OptionGroup> pending = find_removal_groups(search);
  while (!pending.empty()) {
    const Candidate start = search.best();
    const Score& to_match = search.best_score();
    // One build is kept back for remove_together().
    const int width = std::clamp(search.remaining() - 1, 1, 4);
    std::vector<OptionGroup> groups;
    std::vector<Candidate> batch;
    for (; !pending.empty() && std::ssize(batch) < width; pending.pop_front()) {
      Candidate reduced = remove_options(start, pending.front());
      if (reduced == start) continue;
      batch.push_back(std::move(reduced));
      groups.push_back(pending.front());
    }
    const std::vector<Score> scores = co_await search.score(batch);

    std::vector<OptionGroup> removable;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const OptionGroup& group = groups[i];
      if (!is_better(to_match, scores[i])) {
        removable.push_back(group);
      } else if (group.size() > 1) {
        const auto middle = group.begin() + std::ssize(group) / 2;
        pending.emplace_back(group.begin(), middle);
        pending.emplace_back(middle, group.end());
      }
    }
    if (removable.empty()) continue;
    co_await remove_together(search, start, removable);
    // Groups that could not be removed together with the others are tried again.
    pending.insert(pending.begin(), removable.begin(), removable.end());
  }
}

Task<> prune_and_measure(Search& search) {
  co_await prune(search);
  for (Candidate measured; measured != search.best();) {
    measured = search.best();
    std::vector<Candidate> batch;
    for (const Candidate::Choice choice : measured.choices())
      batch.push_back(measured.with(choice.option, 0));
    if (!measured.passes.empty()) batch.emplace_back(measured).passes.clear();
    co_await search.score(batch);
  }
}

}  // namespace smartest
