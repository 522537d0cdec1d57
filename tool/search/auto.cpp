// The default search. As in SMARTEST, a statistical model decides what to compile. Here the
// model starts from a trained prior, and learns from the size of each function rather than from
// one total (surrogate_model.cpp). So one build can test many option values: most change nothing,
// and the rest tend to change different functions.
//
// Every candidate is the best one so far with some values turned on or off. There are three kinds:
//   greedy       Every move that is expected to save bytes. One candidate uses the model's means,
//                and others a random draw around them, which is Thompson sampling.
//   probe        The most promising moves, as many as can be told apart in one build.
//   combination  Most values at once, to find savings that need two (interaction_sampler.cpp).
//
// A search sees only its own scores, so editing one file never changes another's flags.
#include "search/auto.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "search/interaction_sampler.h"
#include "search/surrogate_model.h"

namespace smartest {
namespace {

// In standard deviations of a move's effect: the spread of a random draw, and the saving that a
// move needs to be in a greedy candidate.
constexpr float kSamplingSpread = 0.3F;
constexpr float kRequiredMargin = 0.25F;
// A value that changes less of the code than this, and saves under a byte, is turned off again.
constexpr float kNegligibleCoverage = 0.15F;
// The moves of a probe may cover the code once in all, and each counts for at least this much.
constexpr float kMinLoad = 0.01F;

// The expected improvement: the mean saving if the move is tried, and kept only when it helps. It
// is lowered for moves already measured or seen to fail, and for those that fill much of a probe.
float get_priority(const Move& move) {
  const float spread = 0.3F * (move.variance + move.residual);
  const float if_normal = (std::sqrt(move.mean * move.mean + spread) - move.mean) / 2;
  const float at_most = move.saving + 0.06F * std::sqrt(move.residual * move.coverage);
  const auto failures = static_cast<float>(move.failures * move.failures);
  return std::min(if_normal, at_most) / (1 + 2 * move.trials + failures) / (0.25F + move.coverage);
}

// Giving an option a new value also removes its present one, so the move has both effects.
std::vector<Move> add_replacement_effects(std::vector<Move> moves, std::size_t options) {
  std::vector<Move> removals(options);
  for (const Move& move : moves) {
    if (move.is_set) removals[move.choice.option] = move;
  }
  for (Move& move : moves) {
    if (move.is_set) continue;
    move.mean += removals[move.choice.option].mean;
    move.coverage = std::max(move.coverage, removals[move.choice.option].coverage);
  }
  return moves;
}

void apply_move(const Move& move, Candidate& candidate) {
  candidate.set(move.choice.option, move.is_set ? 0 : move.choice.value);
}

// Makes the candidates of one batch.
class BatchPlanner {
 public:
  BatchPlanner(Search& search, const SurrogateModel& model)
      : search_(search),
        options_(search.space().options.size()),
        moves_(add_replacement_effects(model.predict_moves(search), options_)) {
    for (const Move& move : moves_) {
      const auto jitter = static_cast<float>(1 + 0.7 * search.random().uniform());
      unprobed_.push_back({jitter * get_priority(move), &move});
    }
    std::ranges::stable_sort(unprobed_, std::greater{}, &RankedMove::priority);
  }

  Candidate plan_greedy(float spread) {
    Candidate candidate = search_.best();
    std::vector<float> best_gain(options_);
    for (const Move& move : moves_) {
      const float deviation = std::sqrt(move.variance + move.residual);
      const bool is_negligible =
          move.is_set && move.coverage < kNegligibleCoverage && move.mean < 1;
      const float gain = is_negligible
                             ? 1e-6F
                             : (spread * sample_noise() - kRequiredMargin) * deviation - move.mean;
      if (move.failures > 0 || gain <= best_gain[move.choice.option]) continue;
      best_gain[move.choice.option] = gain;
      apply_move(move, candidate);
    }
    return candidate;
  }

  Candidate plan_probe() {
    Candidate candidate = search_.best();
    float load = 0;
    for (auto& [priority, move] : unprobed_) {
      if (move == nullptr) continue;
      const std::size_t option = move->choice.option;
      // A value that may have broken a build is tried with fewer others each time.
      const float weight = move->coverage + kMinLoad + static_cast<float>(move->failures) / 6;
      const bool is_taken = candidate.get(option) != search_.best().get(option);
      if (is_taken || (load + weight > 1 && is_new(candidate))) continue;
      apply_move(*std::exchange(move, nullptr), candidate);
      load += weight;
    }
    return candidate;
  }

  Candidate plan_combination(InteractionSampler& sampler) { return sampler.next(search_, moves_); }
  std::optional<Candidate> sample_follow_up(InteractionSampler& sampler) {
    return sampler.sample_follow_up(search_, moves_);
  }

  // A candidate that was already built or planned is replaced by a probe.
  void add(Candidate candidate) {
    if (!is_new(candidate)) candidate = plan_probe();
    if (is_new(candidate)) batch_.push_back(std::move(candidate));
  }

  const std::vector<Candidate>& batch() const { return batch_; }

 private:
  struct RankedMove {
    float priority;
    const Move* move;
  };

  bool is_new(const Candidate& candidate) const {
    return !search_.seen().contains(candidate) && std::ranges::count(batch_, candidate) == 0;
  }

  // Nearly normal, with a variance of one. The standard distributions differ between libraries.
  float sample_noise() {
    double sum = 0;
    for (int i = 0; i < 3; ++i) sum += 2 * search_.random().uniform() - 1;
    return static_cast<float>(sum);
  }

  Search& search_;
  std::size_t options_;
  std::vector<Move> moves_;
  std::vector<RankedMove> unprobed_;
  std::vector<Candidate> batch_;
};

// Small batches learn fastest, and large ones keep more cores busy once there is less to learn.
int get_batch_size(int planned) {
  if (planned < 96) return 4;
  return planned < 400 ? 8 : 16;
}

// Combinations are rare while probes find the easy gains. They are then frequent, until most pairs
// of values have been built together.
bool is_combination_due(int build) {
  const int period = build < 48 ? 12 : build < 96 ? 4 : 8;
  return build % period == period - 1;
}

std::vector<Candidate> plan_batch(Search& search, const SurrogateModel& model,
                                  InteractionSampler& sampler, int planned) {
  BatchPlanner planner(search, model);
  const int size = std::min(get_batch_size(planned), search.remaining());
  for (int slot = 0; slot < size; ++slot) {
    const int build = planned + slot;
    if (slot == 0) {
      planner.add(planner.plan_greedy(0));
    } else if (slot % 4 == 1) {
      planner.add(planner.plan_greedy(kSamplingSpread));
    } else if (is_combination_due(build)) {
      planner.add(planner.plan_combination(sampler));
    } else if (const std::optional<Candidate> subset = planner.sample_follow_up(sampler)) {
      planner.add(*subset);
    } else {
      planner.add(planner.plan_probe());
    }
  }
  return planner.batch();
}

// The fewer different sizes a file has shown, the sooner its search stops.
bool has_stalled(const Search& search) {
  std::set<double> costs;
  for (const auto& [candidate, score] : search.seen()) costs.insert(score.cost);
  const int last_gain = search.improvements().empty() ? 0 : search.improvements().back().builds;
  const int max_stalled_builds = std::min(28 + 8 * static_cast<int>(costs.size()), 150 + last_gain);
  return search.spent() - last_gain >= max_stalled_builds;
}

}  // namespace

Task<> auto_search(Search& search) {
  const SurrogateModel model(search.space(), search.problem().model);
  InteractionSampler sampler;
  for (int planned = 0; search.remaining() > 0 && !has_stalled(search);
       planned += get_batch_size(planned)) {
    const std::vector<Candidate> batch = plan_batch(search, model, sampler, planned);
    if (batch.empty()) break;
    co_await search.score(batch);
  }
}

}  // namespace smartest
