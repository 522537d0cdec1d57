#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "search/auto.h"
#include "search/interaction_sampler.h"
#include "terrain.h"

namespace smartest {
namespace {

// Functions of 400 bytes. A third of the options change a few of them, mostly for the worse.
class RuggedFile {
 public:
  static constexpr std::size_t kOptions = 120;

  RuggedFile(std::uint64_t seed, std::size_t functions)
      : effects_(kOptions, std::vector<float>(functions)) {
    Random random(seed);
    for (std::size_t option = 0; option < kOptions; option += 3) {
      for (float& effect : effects_[option]) {
        if (random.chance(0.25)) effect = 2 * static_cast<float>(random.below(12)) - 8;
      }
    }
  }

  Score score(const Candidate& candidate) const {
    Score score{.cost_by_function = std::vector<float>(effects_[0].size(), 400)};
    for (const auto [option, value] : candidate.choices()) {
      for (std::size_t i = 0; i < score.cost_by_function.size(); ++i)
        score.cost_by_function[i] += effects_[option][i];
    }
    score.cost = std::accumulate(score.cost_by_function.begin(), score.cost_by_function.end(), 0.0);
    return score;
  }

  double alone(std::size_t option) const {
    return score(Candidate{}.with(option, 1)).cost - score({}).cost;
  }

  double most_saving() const {
    double saving = 0;
    for (std::size_t option = 0; option < kOptions; ++option)
      saving -= std::min(alone(option), 0.0);
    return saving;
  }

 private:
  std::vector<std::vector<float>> effects_;
};

using Scorer = std::function<Score(const Candidate&)>;

Search run_auto(const Scorer& score, int budget, std::uint64_t seed, const Model* model = nullptr) {
  static const auto space =
      std::make_shared<SearchSpace>(terrain::paper_space(RuggedFile::kOptions));
  std::vector<Search> searches(
      1,
      Search({.space = space, .start = score({}), .budget = budget, .seed = seed, .model = model}));
  run_searches(searches, auto_search, [&](const std::vector<Proposal>& proposals) {
    std::vector<Score> scores;
    scores.reserve(proposals.size());
    for (const Proposal& proposal : proposals) scores.push_back(score(proposal.candidate));
    return scores;
  });
  return searches[0];
}

double saved_by(const Search& search) {
  return search.problem().start.cost - search.best_score().cost;
}

}  // namespace

TEST_CASE("auto finds most of the saving in fewer builds than there are options") {
  double saved = 0;
  double possible = 0;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const RuggedFile file(seed, 8);
    saved += saved_by(run_auto([&](const Candidate& c) { return file.score(c); }, 80, seed));
    possible += file.most_saving();
  }
  CHECK(saved > 0.75 * possible);
}

TEST_CASE("auto finds a saving that needs two options within 100 builds, nine seeds in ten") {
  int found = 0;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const RuggedFile file(seed, 4);
    std::vector<std::size_t> useless;
    for (std::size_t option = 0; option < RuggedFile::kOptions; ++option) {
      // In odd seeds, each of the two does harm alone.
      if (seed % 2 == 0 ? file.alone(option) == 0 : file.alone(option) > 0)
        useless.push_back(option);
    }
    Random(seed).shuffle(useless);
    const auto has_both = [&](const Candidate& c) {
      return c.get(useless[0]) + c.get(useless[1]) == 2;
    };
    const Scorer score = [&](const Candidate& candidate) {
      Score both = file.score(candidate);
      if (!has_both(candidate)) return both;
      for (float& part : both.cost_by_function) part -= 68;
      both.cost -= 4 * 68;
      return both;
    };
    found += has_both(run_auto(score, 100, seed).best()) ? 1 : 0;
  }
  CAPTURE(found);
  CHECK(found >= 27);
}

TEST_CASE("combinations give every value a turn, and the adverse ones few at a time") {
  const auto space = std::make_shared<SearchSpace>(terrain::paper_space(40, 10));
  Search search({.space = space, .start = {.cost = 1000, .cost_by_function = {1000}}});
  std::vector<Move> moves = SurrogateModel(*space, nullptr).predict_moves(search);
  for (Move& move : moves) move.mean = move.choice.option < 10 ? 50 : 0;
  moves[20].failures = 1;

  InteractionSampler sampler;
  std::set<Candidate::Choice> taken;
  for (int number = 0; number < 10; ++number) {
    const std::vector<Candidate::Choice> choices = sampler.next(search, moves).choices();
    const auto harmful = std::ranges::count_if(choices, [](auto c) { return c.option < 10; });
    CHECK(harmful == (number < 3 ? 0 : 2));
    taken.insert(choices.begin(), choices.end());
  }
  CHECK(taken.size() == moves.size() - 1);
  CHECK_FALSE(taken.contains(moves[20].choice));
}

TEST_CASE("a combination that lost is followed up only if it may hide a large saving") {
  const auto get_follow_ups = [](const std::vector<float>& parts) {
    const auto space = std::make_shared<SearchSpace>(terrain::paper_space(60));
    const Score start{.cost = 1000, .cost_by_function = {400, 400, 200, 0}};
    std::vector<Search> searches(1, Search({.space = space, .start = start, .budget = 1}));
    const std::vector<Move> moves = SurrogateModel(*space, nullptr).predict_moves(searches[0]);
    InteractionSampler sampler;
    const Candidate combination = sampler.next(searches[0], moves);
    run_searches(
        searches, [&](Search& search) -> Task<> { co_await search.score_one(combination); },
        [&](const std::vector<Proposal>&) {
          return std::vector<Score>{{.cost = 1100, .cost_by_function = parts}};
        });
    int count = 0;
    while (const std::optional<Candidate> subset = sampler.sample_follow_up(searches[0], moves)) {
      CHECK(subset->weight() < combination.weight());
      CHECK(std::ranges::includes(combination.choices(), subset->choices()));
      ++count;
    }
    return count;
  };
  CHECK(get_follow_ups({280, 620, 200, 0}) == 2);
  CHECK(get_follow_ups({390, 510, 200, 0}) == 0);
  CHECK(get_follow_ups({700, 400, 0, 0}) == 0);      // A function was inlined,
  CHECK(get_follow_ups({300, 400, 200, 200}) == 0);  // or split off.
}

TEST_CASE("auto stops early when nothing changes the code") {
  const Search search = run_auto([](const Candidate&) { return Score{.cost = 100}; }, 200, 1);
  CHECK(search.spent() <= 40);
  CHECK(search.best() == Candidate{});
}

TEST_CASE("auto works around options that do not build") {
  const RuggedFile file(7, 8);
  const Scorer score = [&](const Candidate& candidate) {
    return candidate.get(1) + candidate.get(50) + candidate.get(100) > 0 ? Score{}
                                                                         : file.score(candidate);
  };
  CHECK(saved_by(run_auto(score, 120, 1)) > 0.6 * file.most_saving());
}

TEST_CASE("auto makes the same choices whatever the unit of a cost") {
  const RuggedFile file(3, 1);
  const auto in_unit = [&](double unit) {
    return run_auto([&](const Candidate& c) { return Score{.cost = file.score(c).cost * unit}; },
                    40, 1);
  };
  CHECK(saved_by(in_unit(1)) > 0);
  CHECK(in_unit(1).best() == in_unit(0x1p-30).best());
}

TEST_CASE("what was learned from one search shortens the next") {
  const RuggedFile file(5, 8);
  const Scorer score = [&](const Candidate& candidate) { return file.score(candidate); };
  const Search lesson = run_auto(score, 120, 1);
  const Model model{fit_effects(std::vector<const Search*>(10, &lesson), {})};
  CHECK(saved_by(run_auto(score, 8, 2, &model)) >
        saved_by(run_auto(score, 8, 2)) + 0.3 * file.most_saving());
  CHECK(select_good_solutions(lesson).at(0).gain == doctest::Approx(saved_by(lesson) / 3200));
}

TEST_CASE("pruning keeps what matters, and one of each set of stand-ins") {
  CHECK(rc::check([] {
    const std::size_t needed = *rc::gen::inRange<std::size_t>(0, 20);
    const std::size_t twin = *rc::gen::inRange<std::size_t>(20, 39);
    const terrain::Terrain cost = [&](const Candidate& c) {
      return 1000.0 - (c.get(needed) != 0 ? 20 : 0) - (c.get(twin) + c.get(twin + 1) != 0 ? 8 : 0);
    };
    const Strategy start_dense = [](Search& search) -> Task<> {
      Candidate all;
      for (std::size_t option = 0; option < 40; ++option) all.set(option, 1);
      co_await search.score_one(all);
      co_await prune(search);
    };
    const auto space = std::make_shared<SearchSpace>(terrain::paper_space(40));
    const terrain::Walk walk = terrain::walk(start_dense, {.space = space, .budget = 60}, cost);
    RC_ASSERT(walk.cost() == 972);
    RC_ASSERT(walk.search.best().weight() == 2U);
  }));
}

}  // namespace smartest
