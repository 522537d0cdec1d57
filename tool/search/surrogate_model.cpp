// A value leaves most functions alone, changes some by a few bytes and a few by many. So its effect
// on a function is kept as a histogram with a spike at zero, which starts as the trained prior.
// Each bar is stored as its odds against no change.
//
// Two builds that differ in some values measure the sum of those values' effects, once for each
// function. If a function kept its size, probably none of the values affects it. If it changed,
// belief propagation decides which values caused that: a value becomes more likely the less well
// the others, as all other builds describe them, explain the change.
//
// Effects add up only roughly, and drift as the best candidate changes. So each measurement has
// some probability of being an outlier, which grows with its distance from the best candidate.
//
// Only arithmetic that IEEE 754 rounds exactly is used, so that every host makes the same choices.
#include "search/surrogate_model.h"

#include <algorithm>
#include <cmath>

#include "search/comparisons.h"

namespace smartest {
namespace {

constexpr std::size_t kChangeCount = kChanges.size();

// The probability that a measurement is an outlier: its least value, and the most that distance
// from the best candidate adds.
constexpr float kMinOutlierChance = 0.02F;
constexpr float kOutlierChanceOfDistance = 0.2F;

// Variances, in the units of kChanges.
constexpr float kInteractionVariance = 12;  // Of the sum of effects on one function.
constexpr float kContextVariance = 8;       // Of one effect, from one candidate to another.
constexpr float kOutlierVariance = 200;     // Of an outlier.

// Of a histogram, in the units of kChanges.
struct Moments {
  float unchanged;  // A probability.
  float mean;
  float square;
  float saving;  // The mean, counting growth as zero.
};

Moments get_moments(const Effect& odds) {
  float total = 1;
  Moments sums{};
  for (std::size_t i = 0; i < kChangeCount; ++i) {
    total += odds[i];
    sums.mean += odds[i] * kChanges[i];
    sums.square += odds[i] * kChanges[i] * kChanges[i];
    sums.saving -= odds[i] * std::min(kChanges[i], 0.0F);
  }
  return {1 / total, sums.mean / total, sums.square / total, sums.saving / total};
}

// The density of Student's t with three degrees of freedom, whose tails allow for large surprises.
float get_student_density(float offset, float variance) {
  const float spread = variance + offset * offset;
  return 0.6366F * variance * std::sqrt(variance) / (spread * spread);
}

// The odds of every value's effect on one group of functions.
class GroupPosterior {
 public:
  GroupPosterior(const std::vector<const Effect*>& priors, const Comparisons& comparisons,
                 std::size_t group)
      : size(std::max(comparisons.sizes[group], 16.0F)),
        scale(std::max(std::sqrt(size / kTypicalFunction), 0.7F)),
        exposure(std::sqrt(size / kTypicalFunction) *
                 std::sqrt(std::sqrt(size / kTypicalFunction))) {
    for (const Effect* prior : priors) {
      for (float& odd : odds.emplace_back(*prior)) odd *= exposure;
    }
    for (const ScorePair& pair : comparisons.pairs) {
      const float before = pair.before[group];
      const float change = pair.change[group];
      const auto distance =
          static_cast<float>(before == comparisons.sizes[group] ? 0 : pair.distance);
      const float outlier_chance =
          kMinOutlierChance + kOutlierChanceOfDistance * distance / (distance + 10);
      if (change == 0) {
        observe_no_change(pair, outlier_chance);
      } else {
        changes_.push_back({&pair, change / scale, outlier_chance});
      }
    }
    for (int round = 0; round < 2; ++round) {
      for (Change& change : changes_) attribute(change);
    }
  }

  float size;
  float scale;     // Bytes for each unit of kChanges, since larger functions change by more.
  float exposure;  // A factor on the prior's odds, since larger functions change more often.
  std::vector<Effect> odds;

 private:
  struct Change {
    const ScorePair* pair;
    float amount;
    float outlier_chance;
    std::vector<Effect> factors;  // What it has multiplied each toggled value's odds by.
  };

  void observe_no_change(const ScorePair& pair, float outlier_chance) {
    Effect factor;
    // Small changes can cancel, or vanish in padding.
    for (std::size_t i = 0; i < kChangeCount; ++i) {
      factor[i] = outlier_chance + 0.4F / std::abs(kChanges[i]);
    }
    for (const Toggle& toggle : pair.toggles) {
      for (std::size_t i = 0; i < kChangeCount; ++i) {
        odds[toggle.value][i] = std::max(odds[toggle.value][i] * factor[i], 1e-9F);
      }
    }
  }

  // One step of belief propagation. It first undoes what its last step did to the odds.
  void attribute(Change& change) {
    const std::vector<Toggle>& toggles = change.pair->toggles;
    std::vector<Moments> own;
    double unchanged = 1;
    float mean = 0;
    float variance = 0;
    for (std::size_t j = 0; j < toggles.size(); ++j) {
      Effect& effect = odds[toggles[j].value];
      if (!change.factors.empty()) {
        for (std::size_t i = 0; i < kChangeCount; ++i) effect[i] /= change.factors[j][i];
      }
      const Moments& moments = own.emplace_back(get_moments(effect));
      unchanged *= moments.unchanged;
      mean += toggles[j].sign * moments.mean;
      variance += moments.square - moments.mean * moments.mean;
    }
    change.factors.resize(toggles.size());
    for (std::size_t j = 0; j < toggles.size(); ++j) {
      Effect& effect = odds[toggles[j].value];
      const float others_mean = mean - toggles[j].sign * own[j].mean;
      const float others_variance = variance - (own[j].square - own[j].mean * own[j].mean);
      const Moments others{static_cast<float>(unchanged / own[j].unchanged), others_mean,
                           others_variance + others_mean * others_mean};
      change.factors[j] = get_likelihoods(change, toggles[j].sign, others);
      for (std::size_t i = 0; i < kChangeCount; ++i) {
        change.factors[j][i] = std::min(change.factors[j][i], 1e9F / effect[i]);
        effect[i] *= change.factors[j][i];
      }
    }
  }

  // How much better each effect of one value explains a change than no effect would.
  static Effect get_likelihoods(const Change& change, float sign, const Moments& others) {
    const float others_changed = std::max(1 - others.unchanged, 1e-3F);
    const float mean = others.mean / others_changed;
    const float variance =
        0.6F * std::max(others.square / others_changed - mean * mean, 0.0F) + kInteractionVariance;
    const float unexplained =
        change.outlier_chance * get_student_density(change.amount, kOutlierVariance);
    const float without =
        others_changed * get_student_density(change.amount - mean, variance) + unexplained;
    Effect factors;
    for (std::size_t i = 0; i < kChangeCount; ++i) {
      const float rest = change.amount - sign * kChanges[i];
      // A bar of the histogram stands for a range of changes.
      const float bar_variance = 4 + 0.12F * kChanges[i] * kChanges[i];
      const float with = (1 - others_changed) * get_student_density(rest, bar_variance) +
                         others_changed * get_student_density(rest - mean, variance + bar_variance);
      factors[i] = (with + unexplained) / without;
    }
    return factors;
  }

  std::vector<Change> changes_;
};

// The histograms are coarse, and their errors add up over the functions. This corrects each move's
// mean so that the means better explain each pair's change in total size. It is ridge regression,
// solved by Gauss-Seidel iteration on the dual problem.
void correct_totals(const std::vector<ScorePair>& pairs, std::vector<Move>& moves) {
  std::vector<float> weights(pairs.size());
  const auto uncertainty = [](const Move& move) {
    return 0.5F * move.variance + move.residual + 0.1F * move.mean * move.mean;
  };
  std::vector<float> uncertainties;
  uncertainties.reserve(moves.size());
  for (const Move& move : moves) uncertainties.push_back(uncertainty(move));
  for (int round = 0; round < 4; ++round) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      float residual = 0;
      for (const float change : pairs[i].change) residual += change;
      float total_uncertainty = 0;
      float noise = 1;
      for (const auto [value, sign] : pairs[i].toggles) {
        residual -= sign * moves[value].mean;
        total_uncertainty += uncertainties[value];
        noise += moves[value].residual;
      }
      noise *= 0.5F + 0.2F * static_cast<float>(pairs[i].distance);
      const float step = (residual - noise * weights[i]) / (total_uncertainty + noise);
      weights[i] += step;
      for (const auto [value, sign] : pairs[i].toggles)
        moves[value].mean += sign * step * uncertainties[value];
    }
  }
}

}  // namespace

const Effect& get_default_effect() {
  static constexpr Effect kOdds = {0.0001F, 0.0004F, 0.0015F, 0.004F, 0.008F, 0.012F,  0.008F,
                                   0.01F,   0.018F,  0.014F,  0.008F, 0.004F, 0.0015F, 0.0005F};
  return kOdds;
}

SurrogateModel::SurrogateModel(const SearchSpace& space, const Model* model) {
  for (std::size_t option = 0; option < space.options.size(); ++option) {
    const std::vector<Value>& values = space.options[option].values;
    for (std::size_t value = 1; value < values.size(); ++value) {
      choices_.push_back({static_cast<std::uint16_t>(option), static_cast<std::uint16_t>(value)});
      const std::string name = get_model_value_name(values[value]);
      const bool is_trained = model != nullptr && model->effects.contains(name);
      priors_.push_back(is_trained ? &model->effects.at(name) : &get_default_effect());
    }
  }
}

std::vector<Move> SurrogateModel::predict_moves(const Search& search) const {
  const Comparisons comparisons = compare_scores(search);
  std::vector<Move> moves;
  moves.reserve(choices_.size());
  for (const Candidate::Choice choice : choices_) {
    moves.push_back({.choice = choice,
                     .is_set = search.best().get(choice.option) == choice.value,
                     .failures = comparisons.failures[moves.size()]});
  }
  float total = 0;
  for (std::size_t group = 0; group < comparisons.sizes.size(); ++group) {
    const GroupPosterior posterior(priors_, comparisons, group);
    const float scale = posterior.scale;
    total += posterior.size;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      Move& move = moves[i];
      const auto [unchanged, mean, square, saving] = get_moments(posterior.odds[i]);
      move.mean += scale * mean;
      move.saving += scale * (move.is_set ? mean + saving : saving);
      move.variance += scale * scale * std::max(square - mean * mean, 0.0F);
      move.residual += scale * scale * (1 - unchanged) * kContextVariance;
      move.coverage += posterior.size * (1 - unchanged);
    }
  }
  correct_totals(comparisons.pairs, moves);
  for (Move& move : moves) {
    move.coverage /= total;
    if (move.is_set) move.mean = -move.mean;
  }
  for (const ScorePair& pair : comparisons.pairs) {
    const float weight = 1 / (1 + 0.15F * static_cast<float>(pair.distance)) /
                         std::sqrt(static_cast<float>(pair.toggles.size()));
    for (const Toggle& toggle : pair.toggles) moves[toggle.value].trials += weight;
  }
  return moves;
}

void SurrogateModel::count_effects(const Search& search,
                                   std::map<std::string, EffectCounts>& counts) const {
  const Comparisons comparisons = compare_scores(search);
  for (std::size_t group = 0; group < comparisons.sizes.size(); ++group) {
    const GroupPosterior posterior(priors_, comparisons, group);
    for (std::size_t i = 0; i < choices_.size(); ++i) {
      const auto [option, value] = choices_[i];
      EffectCounts& count =
          counts[get_model_value_name(search.space().options[option].values[value])];
      const float prior_odds = 1 / get_moments(*priors_[i]).unchanged - 1;
      const float unchanged = get_moments(posterior.odds[i]).unchanged;
      count.exposure += posterior.exposure / (1 + posterior.exposure * prior_odds);
      for (std::size_t j = 0; j < kChangeCount; ++j)
        count.found[j] += posterior.odds[i][j] * unchanged;
    }
  }
}

}  // namespace smartest
