// The papers' strategies, on landscapes whose answers are known.
#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "terrain.h"

using namespace smartest;
using namespace smartest::terrain;

namespace {

double mean_cost(std::string_view strategy, const SearchSpace& space, const Terrain& cost,
                 int budget) {
  double total = 0;
  for (int seed = 1; seed <= 4; ++seed) total += walk(strategy, space, cost, budget, seed).cost();
  return total / 4;
}

// Turning off an even option saves 5; an odd one costs 5.
double evens_help(const Candidate& candidate) {
  double cost = 1000;
  for (const auto choice : candidate.choices()) cost += choice.option % 2 == 0 ? -5 : 5;
  return cost;
}

// Options 0 and 1 each help, but not together; 2 and 3 help a little.
double rivals(const Candidate& candidate) {
  const auto off = [&](std::size_t option) { return static_cast<double>(candidate.get(option)); };
  return 1000 - 30 * off(0) - 25 * off(1) + 90 * off(0) * off(1) - 4 * off(2) - 3 * off(3);
}

// Running pass 2 right after pass 1 saves 100, and nothing else matters.
double one_then_two(const Candidate& candidate) {
  return find_one_then_two(candidate) == candidate.passes.end() ? 1000 : 900;
}

}  // namespace

TEST_CASE("every strategy keeps to the budget and the space, and repeats itself") {
  CHECK(rc::check([] {
    const std::string name = *rc::gen::elementOf(get_strategy_names());
    const SearchSpace space = paper_space(
        *rc::gen::element(0, 1, 2, 14), *rc::gen::element(0, 1, 9), *rc::gen::element(0, 0, 1, 15));
    const int budget = *rc::gen::element(0, 1, 2, 7, 30);
    const auto seed = *rc::gen::arbitrary<std::uint64_t>();
    const Terrain rough = [&](const Candidate& candidate) {
      std::uint64_t mix = seed;
      for (const auto [option, value] : candidate.choices()) {
        RC_ASSERT(value < space.options.at(option).values.size());
        mix = mix * 31 + option * 4ULL + value;
      }
      for (const std::size_t pass : candidate.passes) {
        RC_ASSERT(pass < space.passes.size());
        mix = mix * 37 + pass;
      }
      Random noise(mix);
      return candidate.weight() > 0 && noise.chance(0.3) ? Score::kFailed : 100 * noise.uniform();
    };
    const Walk first = walk(name, space, rough, budget, seed);
    RC_ASSERT(first.search.spent() <= budget);
    RC_ASSERT(first.cost() <= rough({}));
    RC_ASSERT(first.batches == walk(name, space, rough, budget, seed).batches);
  }));
}

TEST_CASE("every strategy ends on an empty space, and finds the best of a tiny one") {
  for (const std::string& name : get_strategy_names()) {
    CAPTURE(name);
    CHECK(walk(name, paper_space(0), evens_help, 50).search.spent() == 0);
    if (name == "tree" || name == "nearest") continue;  // They try only what a model suggests.
    CHECK(walk(name, paper_space(1), evens_help, 50).cost() == 995);
    CHECK(walk(name, paper_space(0, 1), evens_help, 50).cost() == 995);
  }
}

TEST_CASE("a strategy's name is forgiving, and a wrong one gets a suggestion") {
  CHECK(find_strategy(" Push_Pop").name == "push-pop");
  CHECK_THROWS_WITH(find_strategy("coper"), doctest::Contains("'cooper'"));
}

TEST_CASE("the surrogate finds more than the plain GA in the same builds") {
  const SearchSpace space = paper_space(30);
  CHECK(mean_cost("smartest", space, evens_help, 80) < mean_cost("ga", space, evens_help, 80));
  const Walk guided = walk("smartest", space, evens_help, 80);
  CHECK(guided.search.surrogate_rmse.value_or(0) > 0);
  CHECK(guided.search.surrogate_rmse.value_or(0) < 25);
  CHECK_FALSE(walk("ga", space, evens_help, 80).search.surrogate_rmse);
}

TEST_CASE("SMARTEST's genes are the passes of -Os, and its population fits the budget") {
  const SearchSpace space = paper_space(40, 5);
  CHECK(walk("ga", space, evens_help, 2000).batches[0].size() == 100);
  const Walk small = walk("ga", space, evens_help, 50);
  CHECK(small.batches[0].size() < 20);
  for (const auto& [candidate, score] : small.search.seen()) CHECK(candidate.get(42) == 0);
}

TEST_CASE("without mutation the GA runs dry; with it, it goes on") {
  const SearchSpace space = paper_space(20);
  CHECK(walk("ga", space, evens_help, 600).search.spent() < 600);
  CHECK(walk("ga-mutation", space, evens_help, 600).search.spent() == 600);
}

TEST_CASE("memetic compiles whole neighbourhoods, and so reaches the optimum") {
  const Walk climbed = walk("memetic", paper_space(12), evens_help, 150);
  CHECK(climbed.cost() == 970);
  CHECK(climbed.batches[1].size() >= 11);
}

TEST_CASE("cooper finds an order of passes and shortens it") {
  const Walk found = walk("cooper", paper_space(0, 0, 10), one_then_two, 500);
  CHECK(found.batches[0].size() == 20);
  CHECK(found.batches[0][0].passes.size() == 12);
  CHECK(found.search.best().passes == std::vector<std::uint16_t>{1, 2});
}

TEST_CASE("cooper and eda learn, and random probing does not") {
  const SearchSpace options = paper_space(60);
  const double blind = mean_cost("random", options, evens_help, 600);
  CHECK(mean_cost("cooper", options, evens_help, 600) < blind);
  CHECK(mean_cost("eda", options, evens_help, 600) < blind);
}

TEST_CASE("eda learns which pass should follow which") {
  const Terrain ascending = [](const Candidate& candidate) {
    double cost = 1000;
    for (std::size_t i = 1; i < candidate.passes.size(); ++i) {
      cost -= candidate.passes[i] == (candidate.passes[i - 1] + 1) % 6 ? 10 : 0;
    }
    return cost;
  };
  CHECK(walk("eda", paper_space(0, 0, 6), ascending, 1000).cost() == 890);
  CHECK(walk("random", paper_space(0, 0, 6), ascending, 1000).cost() > 900);
}

TEST_CASE("batch elimination probes once, and is blind to interactions") {
  const Walk separable = walk("batch-elimination", paper_space(10), evens_help, 100);
  CHECK(separable.cost() == 975);
  CHECK(separable.search.spent() == 11);
  CHECK(walk("batch-elimination", paper_space(10), rivals, 100).cost() == 970);
  CHECK(walk("batch-elimination", paper_space(40), evens_help, 10).cost() == 980);
}

TEST_CASE("combined elimination drops one option a round, and advanced elimination two") {
  const Walk one = walk("combined-elimination", paper_space(12), evens_help, 200);
  const Walk two = walk("advanced-elimination", paper_space(12), evens_help, 200);
  CHECK(one.cost() == 970);
  CHECK(two.cost() == 970);
  CHECK(one.batches[1][0].weight() == 2);
  CHECK(two.search.spent() < one.search.spent());
  CHECK(walk("combined-elimination", paper_space(6), rivals, 200).cost() == 963);
  CHECK(walk("advanced-elimination", paper_space(6), rivals, 200).cost() == 970);
}

TEST_CASE("combined elimination goes on to the values of parameters") {
  const Terrain third = [](const Candidate& candidate) { return candidate.get(4) == 3 ? 9 : 10; };
  CHECK(walk("combined-elimination", paper_space(4, 1), third, 50).cost() == 9);
}

TEST_CASE("push and pop confirms each gain, so one round is enough") {
  const Walk pushed = walk("push-pop", paper_space(20), rivals, 200);
  CHECK(pushed.cost() == 963);
  CHECK(pushed.search.spent() <= 2 * 20 + 3);
}

TEST_CASE("branch and bound follows the runner-up, but nothing under 60% of the bound") {
  const auto hidden_behind = [](std::size_t door) -> Terrain {
    return [door](const Candidate& candidate) {
      const bool opened = candidate.get(door) == 1 && candidate.get(0) == 0;
      return rivals(candidate) + (candidate.get(5) == 0 ? 0 : opened ? -200 : 50);
    };
  };
  CHECK(walk("branch-bound", paper_space(6), hidden_behind(1), 200).cost() == 768);
  CHECK(walk("push-pop", paper_space(6), hidden_behind(1), 200).cost() == 963);
  const Terrain weak_door = [&](const Candidate& candidate) {
    return candidate.get(1) == 1 ? 2000 : hidden_behind(3)(candidate);
  };
  CHECK(walk("branch-bound", paper_space(6), weak_door, 200).cost() == 963);
}

TEST_CASE("the block GA changes one block of five at a time") {
  const Walk blocks = walk("block-ga", paper_space(20), evens_help, 400);
  for (const Candidate& child : blocks.batches[0]) {
    CHECK(child.choices().front().option / 5 == child.choices().back().option / 5);
  }
  CHECK(blocks.cost() == 950);
}
