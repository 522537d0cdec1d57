// The interface between strategies and builds. A strategy proposes batches of candidates, and a
// BatchScorer scores them. Budgets, repeated candidates and the merging of many files' batches are
// handled here, so that no strategy has to.
#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "config/search_space.h"
#include "search/task.h"
#include "support/random.h"

namespace smartest {

struct Model;  // What training learned for this compiler and architecture: learn/model.h.

struct Score {
  static constexpr double kFailed = std::numeric_limits<double>::infinity();

  double cost = kFailed;          // Lower is better.
  double tie_break = 0;           // A second cost, where the objective has one.
  std::uint64_t fingerprint = 0;  // Equal fingerprints mean equal code.
  // The cost of each function, with that of its clones. All scores of a search list the same
  // functions in the same order, and the last element is everything else. May be empty.
  std::vector<float> cost_by_function;

  bool failed() const { return std::isinf(cost); }
};

// Lower cost wins, and the second cost breaks ties. A failure beats nothing.
bool is_better(const Score& score, const Score& than);

struct SearchProblem {
  std::shared_ptr<const SearchSpace> space;
  Score start;     // Of the empty candidate, which costs no build.
  int budget = 0;  // Distinct candidates, whether or not the cache knows them.
  std::uint64_t seed = 1;
  double unoptimised_cost = 0;  // At -O0, if the strategy asks for it.
  const Model* model = nullptr;
  std::vector<double> features;  // Of the source, if the strategy asks and libclang can parse it.
};

class Search {
 public:
  // `co_await search.score(batch)` gives the scores in order. Candidates seen before are free.
  // When the budget runs out the await never returns, so a strategy need not count.
  class Pending {
   public:
    explicit Pending(Search& search) : search_(search) {}
    bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> strategy) { search_.waiting_ = strategy; }
    std::vector<Score> await_resume() const;

   private:
    Search& search_;
  };

  struct Improvement {
    int builds;
    double cost;
  };

  explicit Search(SearchProblem problem);

  Pending score(const std::vector<Candidate>& batch);
  Task<Score> score_one(Candidate candidate);

  const SearchProblem& problem() const { return problem_; }
  const SearchSpace& space() const { return *problem_.space; }
  Random& random() { return random_; }
  int spent() const { return static_cast<int>(seen_.size()) - 1; }
  int remaining() const { return problem_.budget - spent(); }
  void set_budget(int builds) { problem_.budget = builds; }

  const std::map<Candidate, Score>& seen() const { return seen_; }
  const Candidate& best() const { return best_; }
  const Score& best_score() const { return seen_.at(best_); }
  const std::vector<Improvement>& improvements() const { return improvements_; }

  // The out-of-bag error, in units of cost, of the last forest that the strategy fitted.
  std::optional<double> surrogate_rmse;

 private:
  friend class StrategyStepper;

  std::vector<Candidate> find_unseen() const;
  void record(const Candidate& candidate, Score score);

  SearchProblem problem_;
  Random random_;
  std::map<Candidate, Score> seen_;
  Candidate best_;
  std::vector<Improvement> improvements_;
  std::vector<Candidate> batch_;
  std::coroutine_handle<> waiting_;
};

using Strategy = std::function<Task<>(Search&)>;

struct Proposal {
  std::size_t search;  // An index into the searches being run.
  Candidate candidate;
};

// Returns a score for each proposal, or fewer (the first ones) to end all searches.
using BatchScorer = std::function<std::vector<Score>(const std::vector<Proposal>&)>;

// Runs one instance of the strategy for each search, until each returns, spends its budget or
// keeps proposing only what it has seen. May be called again on the same searches, as pruning does.
void run_searches(std::vector<Search>& searches, const Strategy& strategy,
                  const BatchScorer& scorer);

}  // namespace smartest
