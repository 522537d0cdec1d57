// Andrews and Sasikala, "Efficient framework architecture for improved tuning time and normalized
// tuning time": five ways to start with everything on and turn off what does harm. An option's
// RIP is the relative change in cost when it goes off, so a negative RIP is a gain.
#include <algorithm>
#include <set>

#include "search/genes.h"
#include "search/papers.h"

namespace smartest::papers {

namespace {

struct Probe {
  Candidate::Choice choice;
  double cost;
};

// The choices with a negative RIP against `base`, the most negative first. If the budget cannot
// pay for every probe, a fifth of it is kept for acting on those that were made.
Task<std::vector<Probe>> find_negative_rips(Search& search, Candidate base, Choices choices) {
  const double base_cost = (co_await search.score_one(base)).cost;
  int affordable = std::max(1, search.remaining() * 4 / 5);
  if (std::ssize(choices) < search.remaining()) affordable = search.remaining();

  Choices probed;
  std::vector<Candidate> batch;
  for (const Candidate::Choice choice : choices) {
    const Candidate candidate = base.with(choice.option, choice.value);
    if (candidate == base || (!search.seen().contains(candidate) && --affordable < 0)) continue;
    probed.push_back(choice);
    batch.push_back(candidate);
  }
  const std::vector<Score> scores = co_await search.score(batch);
  std::vector<Probe> gains;
  for (std::size_t i = 0; i < probed.size(); ++i) {
    if (scores[i].cost < base_cost) gains.push_back({probed[i], scores[i].cost});
  }
  std::ranges::stable_sort(gains, {}, &Probe::cost);
  co_return gains;
}

// Turns off the most negative `count`. Of two values of one option, the better stays.
Candidate eliminate(Candidate base, const std::vector<Probe>& gains, std::size_t count) {
  for (std::size_t i = std::min(count, gains.size()); i-- > 0;) {
    base.set(gains[i].choice.option, gains[i].choice.value);
  }
  return base;
}

Task<> eliminate_in_rounds(Search& search, Candidate base, Choices choices, std::size_t a_round) {
  while (true) {
    const std::vector<Probe> gains = co_await find_negative_rips(search, base, choices);
    if (gains.empty()) co_return;
    base = eliminate(base, gains, a_round);
    std::erase_if(choices, [&](auto choice) { return base.get(choice.option) == choice.value; });
  }
}

}  // namespace

Task<> batch_elimination(Search& search) {
  const Candidate all_on;
  const Choices choices = list_switches(search.space());
  const std::vector<Probe> gains = co_await find_negative_rips(search, all_on, choices);
  const Candidate result = eliminate(all_on, gains, gains.size());
  co_await search.score_one(result);
}

// One option a round. As in MAGEEC, the values of parameters then get the same treatment.
Task<> combined_elimination(Search& search) {
  const Candidate all_on;
  const Choices flags = list_switches(search.space());
  co_await eliminate_in_rounds(search, all_on, flags, 1);
  const Choices values = list_all_choices(search.space());
  co_await eliminate_in_rounds(search, search.best(), values, 1);
}

Task<> advanced_elimination(Search& search) {
  return eliminate_in_rounds(search, {}, list_switches(search.space()), 2);
}

// Each gain of a round is tried again on top of those before it. The paper's stack of states is
// the search's own record, whose best is the answer.
Task<> push_pop(Search& search) {
  const Choices choices = list_switches(search.space());
  Candidate base;
  double base_cost = search.problem().start.cost;
  while (true) {
    const std::vector<Probe> gains = co_await find_negative_rips(search, base, choices);
    if (gains.empty()) co_return;
    for (const Probe& gain : gains) {
      const Candidate next = base.with(gain.choice.option, gain.choice.value);
      const Score score = co_await search.score_one(next);
      if (score.cost < base_cost) {
        base = next;
        base_cost = score.cost;
      }
    }
  }
}

// The bound is the most negative RIP yet, always against everything on.
Task<> branch_bound(Search& search) {
  constexpr double kShareOfBound = 0.6;
  const Choices choices = list_switches(search.space());
  const auto promising = [&](double cost) {
    const double start = search.problem().start.cost;
    return std::isinf(start) || cost - start <= kShareOfBound * (search.best_score().cost - start);
  };
  std::vector<Candidate> stack(1);
  std::set<Candidate> stacked;
  while (!stack.empty()) {
    const Candidate node = stack.back();
    stack.pop_back();
    std::vector<Probe> gains = co_await find_negative_rips(search, node, choices);
    std::ranges::reverse(gains);  // The most negative goes on top.
    for (const Probe& gain : gains) {
      const Candidate branch = node.with(gain.choice.option, gain.choice.value);
      if (promising(gain.cost) && stacked.insert(branch).second) stack.push_back(branch);
    }
  }
}

}  // namespace smartest::papers
