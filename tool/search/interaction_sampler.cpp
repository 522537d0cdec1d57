#include "search/interaction_sampler.h"

#include <algorithm>

#include "search/comparisons.h"

namespace smartest {
namespace {

// A value counts as neutral if it is expected to add at most this share of the size.
constexpr double kMaxNeutralGrowth = 0.003;

struct Mix {
  double growth;          // The share of the size that the adverse values may add.
  double chance_to_skip;  // Each neutral value, since one may cancel what two others save.
};

// Combinations of neutral values are often the new best, so three come first. Those with adverse
// values seldom are, but cover more pairs: fourteen cover nearly all. Then the two kinds alternate.
Mix get_mix(int number) {
  constexpr Mix kNeutralOnly{0, 0.3};
  constexpr Mix kWithAdverse{0.08, 0.15};
  return number < 3 || (number >= 17 && number % 2 == 1) ? kNeutralOnly : kWithAdverse;
}

double get_best_bytes(const Search& search) {
  return std::abs(search.best_score().cost) * get_bytes_per_cost(search);
}

// Whether the functions that shrank add up to a large saving. Inlining and outlining only move
// bytes. So a function that is gone counts as no saving, and half of a new function's size is taken
// off the saving, as code that came out of the others.
bool hides_large_saving(const Score& score, const Search& search) {
  constexpr double kLargeShare = 0.08;
  constexpr double kLargeBytes = 16;
  const std::vector<float>& best = search.best_score().cost_by_function;
  float saving = 0;
  for (std::size_t i = 0; i < score.cost_by_function.size(); ++i) {
    const float shrunk = best[i] - score.cost_by_function[i];
    if (best[i] == 0 || i + 1 == best.size()) {
      saving += shrunk / 2;
    } else if (shrunk > 0 && score.cost_by_function[i] > 0) {
      saving += shrunk;
    }
  }
  return saving >= std::max(kLargeShare * get_best_bytes(search), kLargeBytes);
}

}  // namespace

Candidate InteractionSampler::next(Search& search, const std::vector<Move>& moves) {
  const Mix mix = get_mix(count_++);
  uses_.resize(moves.size());
  std::vector<std::pair<double, std::size_t>> queue;
  queue.reserve(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i)
    queue.emplace_back(uses_[i] + search.random().uniform(), i);
  std::ranges::sort(queue);

  const double bytes = get_best_bytes(search);
  Candidate combination = search.best();
  double growth = 0;
  for (const auto& [place, i] : queue) {
    const Move& move = moves[i];
    const auto [option, value] = move.choice;
    if (move.is_set || move.failures > 0 || combination.get(option) != search.best().get(option))
      continue;
    if (move.mean <= kMaxNeutralGrowth * bytes) {
      if (search.random().chance(mix.chance_to_skip)) continue;
    } else {
      // The last value may exceed the allowance. Otherwise the most adverse would never be tried.
      if (growth >= mix.growth * bytes) continue;
      growth += move.mean;
    }
    combination.set(option, value);
    ++uses_[i];
  }
  return pending_.emplace_back(std::move(combination));
}

void InteractionSampler::choose_promising(const Search& search) {
  constexpr int kTries = 2;
  const auto& seen = search.seen();
  if (tries_left_ > 0 && !hides_large_saving(seen.at(promising_), search)) tries_left_ = 0;
  for (const Candidate& candidate : pending_) {
    const auto found = seen.find(candidate);
    if (found == seen.end() || !hides_large_saving(found->second, search)) continue;
    if (tries_left_ > 0 && !is_better(found->second, seen.at(promising_))) continue;
    promising_ = candidate;
    tries_left_ = kTries;
  }
  std::erase_if(pending_, [&](const Candidate& candidate) { return seen.contains(candidate); });
}

std::optional<Candidate> InteractionSampler::sample_follow_up(Search& search,
                                                              const std::vector<Move>& moves) {
  choose_promising(search);
  if (tries_left_ == 0) return std::nullopt;
  --tries_left_;
  Candidate subset = promising_;
  for (const Move& move : moves) {
    const auto [option, value] = move.choice;
    if (move.is_set || promising_.get(option) != value) continue;
    if (search.random().chance(move.mean > kMaxNeutralGrowth * get_best_bytes(search) ? 0.45 : 0.1))
      subset.set(option, search.best().get(option));
  }
  return pending_.emplace_back(std::move(subset));
}

}  // namespace smartest
