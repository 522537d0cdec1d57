#include "search/comparisons.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace smartest {
namespace {

// These two bound the work for a batch, whatever the budget and the size of the program.
constexpr std::size_t kMaxCompared = 256;
constexpr std::size_t kMaxGroups = 24;
constexpr double kTypicalFile = 1500;

struct ScoredSet {
  std::vector<std::uint64_t> values;  // A bit for each.
  const Score* score;
  int from_best = 0;
};

int get_hamming_distance(const ScoredSet& one, const ScoredSet& other) {
  int distance = 0;
  for (std::size_t i = 0; i < one.values.size(); ++i) {
    distance += std::popcount(one.values[i] ^ other.values[i]);
  }
  return distance;
}

std::vector<Toggle> find_toggles(const ScoredSet& from, const ScoredSet& to) {
  std::vector<Toggle> toggles;
  for (std::size_t i = 0; i < from.values.size(); ++i) {
    for (std::uint64_t bits = from.values[i] ^ to.values[i]; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      toggles.push_back({i * 64 + bit, (to.values[i] >> bit & 1) != 0 ? 1.0F : -1.0F});
    }
  }
  return toggles;
}

// The successful candidates nearest to the best, which comes first.
std::vector<ScoredSet> collect_scored_sets(const Search& search, std::vector<int>& failures) {
  std::vector<std::size_t> first_value{0};
  for (const Option& option : search.space().options) {
    first_value.push_back(first_value.back() + option.values.size() - 1);
  }
  failures.assign(first_value.back(), 0);
  std::vector<bool> has_built(failures.size());
  std::vector<ScoredSet> sets;
  for (const auto& [candidate, score] : search.seen()) {
    if (candidate.passes != search.best().passes) continue;
    ScoredSet set{std::vector<std::uint64_t>(failures.size() / 64 + 1), &score};
    for (const auto [option, value] : candidate.choices()) {
      const std::size_t index = first_value[option] + value - 1;
      set.values[index / 64] |= std::uint64_t{1} << index % 64;
      has_built[index] = has_built[index] || !score.failed();
      failures[index] = has_built[index] ? 0 : failures[index] + 1;
    }
    if (!score.failed()) sets.push_back(std::move(set));
  }
  if (sets.empty()) return sets;
  const ScoredSet best = *std::ranges::find(sets, &search.best_score(), &ScoredSet::score);
  for (ScoredSet& set : sets) set.from_best = get_hamming_distance(set, best);
  std::ranges::stable_sort(sets, {}, &ScoredSet::from_best);
  sets.resize(std::min(sets.size(), kMaxCompared));
  return sets;
}

// Groups the functions into groups of about equal size, placing the largest first.
std::vector<std::size_t> assign_functions_to_groups(const std::vector<float>& sizes) {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return sizes[i]; });
  std::vector<float> loads(std::min(sizes.size(), kMaxGroups));
  std::vector<std::size_t> groups(sizes.size());
  for (const std::size_t function : order) {
    groups[function] = std::ranges::min_element(loads) - loads.begin();
    loads[groups[function]] += sizes[function];
  }
  return groups;
}

std::vector<std::vector<float>> get_group_sizes(const Search& search,
                                                const std::vector<ScoredSet>& sets) {
  const std::vector<std::size_t> groups =
      assign_functions_to_groups(search.problem().start.cost_by_function);
  std::map<std::uint64_t, const Score*> by_code;
  std::vector<std::vector<float>> sizes;
  for (const ScoredSet& set : sets) {
    const Score* score = set.score;
    std::vector<float>& row =
        sizes.emplace_back(std::clamp<std::size_t>(groups.size(), 1, kMaxGroups));
    if (groups.empty()) {
      // Timings of the same code differ, but not because of the options.
      if (score->fingerprint != 0) score = by_code.emplace(score->fingerprint, score).first->second;
      row[0] = static_cast<float>(score->cost * get_bytes_per_cost(search));
    }
    for (std::size_t i = 0; i < std::min(groups.size(), score->cost_by_function.size()); ++i) {
      row[groups[i]] += score->cost_by_function[i];
    }
  }
  return sizes;
}

// Inlining moves bytes from one function to another, which says nothing about the total. Where that
// seems to have happened, the net change is divided among the groups that changed.
std::vector<float> get_net_changes(const std::vector<float>& before,
                                   const std::vector<float>& after) {
  std::vector<float> changes;
  bool has_moved = false;
  float net = 0;
  float gross = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const float change = changes.emplace_back(after[i] - before[i]);
    has_moved = has_moved || std::abs(change) > 16 + std::min(before[i], after[i]);
    net += change;
    gross += std::abs(change);
  }
  if (has_moved) {
    for (float& change : changes) change = std::abs(change) * net / gross;
  }
  return changes;
}

// The edges of a minimum spanning tree of the candidates, by Prim's algorithm from the best one.
std::vector<ScorePair> find_nearest_pairs(const std::vector<ScoredSet>& sets,
                                          const std::vector<std::vector<float>>& sizes) {
  struct Unconnected {
    std::size_t set;
    std::size_t nearest;
    int distance;
  };
  std::vector<Unconnected> unconnected;
  for (std::size_t i = 1; i < sets.size(); ++i) unconnected.push_back({i, 0, sets[i].from_best});
  std::vector<ScorePair> pairs;
  while (!unconnected.empty()) {
    const auto next = std::ranges::min_element(unconnected, {}, &Unconnected::distance);
    const auto [to, from, length] = *next;
    unconnected.erase(next);
    pairs.push_back({find_toggles(sets[from], sets[to]), sets[from].from_best, sizes[from],
                     get_net_changes(sizes[from], sizes[to])});
    for (Unconnected& other : unconnected) {
      const int distance = get_hamming_distance(sets[other.set], sets[to]);
      if (distance < other.distance) other = {other.set, to, distance};
    }
  }
  return pairs;
}

}  // namespace

double get_bytes_per_cost(const Search& search) {
  const Score& start = search.problem().start;
  const bool is_scaled = start.cost_by_function.empty() && start.cost != 0 && !start.failed();
  return is_scaled ? kTypicalFile / std::abs(start.cost) : 1;
}

Comparisons compare_scores(const Search& search) {
  Comparisons comparisons;
  const std::vector<ScoredSet> sets = collect_scored_sets(search, comparisons.failures);
  const std::vector<std::vector<float>> sizes = get_group_sizes(search, sets);
  comparisons.sizes = sets.empty() ? std::vector{static_cast<float>(kTypicalFile)} : sizes[0];
  comparisons.pairs = find_nearest_pairs(sets, sizes);
  return comparisons;
}

}  // namespace smartest
