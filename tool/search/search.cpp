#include "search/search.h"

#include <algorithm>
#include <tuple>

#include "support/parallel.h"

namespace smartest {

bool is_better(const Score& score, const Score& than) {
  return !score.failed() &&
         std::tie(score.cost, score.tie_break) < std::tie(than.cost, than.tie_break);
}

std::vector<Score> Search::Pending::await_resume() const {
  std::vector<Score> scores;
  scores.reserve(search_.batch_.size());
  for (const Candidate& candidate : search_.batch_) scores.push_back(search_.seen_.at(candidate));
  return scores;
}

Search::Search(SearchProblem problem) : problem_(std::move(problem)), random_(problem_.seed) {
  seen_[Candidate{}] = problem_.start;
}

Search::Pending Search::score(const std::vector<Candidate>& batch) {
  batch_ = batch;
  return Pending(*this);
}

Task<Score> Search::score_one(Candidate candidate) {
  const std::vector<Candidate> batch(1, candidate);
  std::vector<Score> scores = co_await score(batch);
  co_return std::move(scores[0]);
}

std::vector<Candidate> Search::find_unseen() const {
  std::vector<Candidate> unseen_candidates;
  for (const Candidate& candidate : batch_) {
    if (!seen_.contains(candidate) &&
        std::ranges::find(unseen_candidates, candidate) == unseen_candidates.end()) {
      unseen_candidates.push_back(candidate);
    }
  }
  return unseen_candidates;
}

void Search::record(const Candidate& candidate, Score score) {
  const Score& added = seen_[candidate] = std::move(score);
  const Score& incumbent = best_score();
  if (added.cost < incumbent.cost) improvements_.push_back({spent(), added.cost});
  if (std::tuple(added.cost, added.tie_break, candidate.weight()) <
      std::tuple(incumbent.cost, incumbent.tie_break, best_.weight())) {
    best_ = candidate;
  }
}

// Steps one strategy from one batch that needs builds to the next.
class StrategyStepper {
 public:
  StrategyStepper(Search& search, const Strategy& strategy)
      : search_(search), task_(strategy(search)) {
    search_.batch_.clear();
    search_.waiting_ = task_.await_suspend(std::noop_coroutine());
  }

  // Empty once the search is over.
  std::vector<Candidate> next_batch() {
    // A converged population proposes nothing new, and would do so for ever.
    constexpr int kMaxIdleBatches = 2000;
    for (int idle = 0; !over_ && idle < kMaxIdleBatches; ++idle) {
      search_.waiting_.resume();
      if (task_.await_ready()) {
        task_.await_resume();
        break;
      }
      std::vector<Candidate> unseen_candidates = search_.find_unseen();
      if (unseen_candidates.empty()) continue;
      if (std::ssize(unseen_candidates) > search_.remaining()) {
        unseen_candidates.resize(std::max(search_.remaining(), 0));
        over_ = true;
      }
      return unseen_candidates;
    }
    over_ = true;
    return {};
  }

  void record(const Candidate& candidate, Score score) {
    search_.record(candidate, std::move(score));
  }

 private:
  Search& search_;
  Task<> task_;
  bool over_ = false;
};

void run_searches(std::vector<Search>& searches, const Strategy& strategy,
                  const BatchScorer& scorer) {
  std::vector<StrategyStepper> steppers;
  steppers.reserve(searches.size());
  for (Search& search : searches) steppers.emplace_back(search, strategy);

  while (true) {
    std::vector<std::vector<Candidate>> batches(searches.size());
    parallel_for(steppers.size(), [&](std::size_t i) { batches[i] = steppers[i].next_batch(); });
    std::vector<Proposal> proposals;
    for (std::size_t i = 0; i < batches.size(); ++i) {
      for (Candidate& candidate : batches[i]) proposals.push_back({i, std::move(candidate)});
    }
    if (proposals.empty()) return;

    std::vector<Score> scores = scorer(proposals);
    for (std::size_t i = 0; i < scores.size(); ++i) {
      steppers[proposals[i].search].record(proposals[i].candidate, std::move(scores[i]));
    }
    if (scores.size() < proposals.size()) return;
  }
}

}  // namespace smartest
