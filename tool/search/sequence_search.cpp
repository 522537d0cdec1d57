// The best sequence of passes differs from file to file, and the best candidates are not alike:
// some put a few passes before -Oz, and some replace it with a lighter pipeline. So the shipped
// sequences are tried first. The best four are then improved side by side by hill climbing, and the
// worse half of these lineages is dropped at each stage.
//
// A lineage is kept even while it is behind the compiler's own pipeline, because its options were
// chosen for that pipeline and need time to adapt. So a step edits the sequence or the options.
#include "search/sequence_search.h"

#include <algorithm>

#include "search/genes.h"
#include "search/model.h"

namespace smartest {

namespace {

constexpr std::size_t kLongestSequence = 48;
constexpr std::size_t kStepsABatch = 4;

class SequenceEditor {
 public:
  explicit SequenceEditor(Search& search)
      : random_(search.random()),
        pass_weights_(search.space().passes.size(), 1),
        choices_(papers::list_all_choices(search.space())) {
    for (const auto& sequence : search.space().sequences) {
      for (const std::size_t pass : sequence) pass_weights_[pass] += 0.4;
    }
    for (const Candidate::Choice choice : choices_)
      choice_weights_.push_back(get_weight(search, choice));
  }

  Candidate step(Candidate candidate) {
    constexpr double kShareOfOptionSteps = 0.3;
    const bool on_options = !choices_.empty() && random_.chance(kShareOfOptionSteps);
    // Most single edits change nothing.
    for (std::size_t edits = 1 + random_.below(3); edits > 0; --edits) {
      on_options ? edit_options(candidate) : edit_passes(candidate.passes);
    }
    return candidate;
  }

 private:
  static double get_weight(const Search& search, Candidate::Choice choice) {
    constexpr double kUnknown = 1e-4;
    const Model* model = search.problem().model;
    if (model == nullptr) return kUnknown;
    const Value& value = search.space().options[choice.option].values[choice.value];
    const auto effect = model->effects.find(get_model_value_name(value));
    return kUnknown + (effect == model->effects.end() ? 0 : get_mean_gain(effect->second));
  }

  void edit_options(Candidate& candidate) {
    const papers::Choices& chosen = candidate.choices();
    if (!chosen.empty() && random_.chance(0.4)) {
      candidate.set(chosen[random_.below(chosen.size())].option, 0);
    } else {
      const Candidate::Choice choice = choices_[random_.weighted(choice_weights_)];
      candidate.set(choice.option, choice.value);
    }
  }

  void edit_passes(std::vector<std::uint16_t>& passes) {
    enum Edit { kInsert, kDelete, kReplace, kMove };
    const auto place = [&](std::size_t places) {
      return passes.begin() + static_cast<std::ptrdiff_t>(random_.below(places));
    };
    auto pass = static_cast<std::uint16_t>(random_.weighted(pass_weights_));
    std::size_t edit = random_.weighted({0.45, 0.25, 0.15, 0.15});
    if (passes.size() < 3) edit = kInsert;
    if (passes.size() >= kLongestSequence) edit = kDelete;
    if (edit != kInsert) {
      const auto old = place(passes.size());
      if (edit == kReplace) {
        *old = pass;
        return;
      }
      pass = *old;
      passes.erase(old);
    }
    if (edit != kDelete) passes.insert(place(passes.size() + 1), pass);
  }

  Random& random_;
  std::vector<double> pass_weights_;
  papers::Choices choices_;
  std::vector<double> choice_weights_;
};

// Scores the candidates and keeps the best few that differ in their code. Ties keep their order.
Task<std::vector<Candidate>> fittest(Search& search, std::vector<Candidate> candidates,
                                     std::size_t count) {
  co_await search.score(candidates);
  const auto get_score = [&](const Candidate& candidate) -> const Score& {
    return search.seen().at(candidate);
  };
  std::ranges::stable_sort(candidates, is_better, get_score);
  const auto alike = [&](const Candidate& a, const Candidate& b) {
    return get_score(a).cost == get_score(b).cost &&
           get_score(a).fingerprint == get_score(b).fingerprint;
  };
  candidates.erase(std::unique(candidates.begin(), candidates.end(), alike), candidates.end());
  candidates.resize(std::min(count, candidates.size()));
  co_return candidates;
}

// A step that ties is taken: it may open the way for the next.
Task<> climb_lineages(Search& search, SequenceEditor& editor, std::vector<Candidate>& lineages,
                      int until_remaining) {
  while (search.remaining() > until_remaining) {
    std::vector<Candidate> steps;
    steps.reserve(kStepsABatch);
    for (std::size_t i = 0; i < kStepsABatch; ++i) {
      steps.push_back(editor.step(lineages[i % lineages.size()]));
    }
    const std::vector<Score> scores = co_await search.score(steps);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      Candidate& lineage = lineages[i % lineages.size()];
      if (!is_better(search.seen().at(lineage), scores[i])) lineage = steps[i];
    }
  }
}

// Cuts runs of passes, then single ones. The search keeps the shorter of two equal candidates.
Task<> shorten_sequence(Search& search) {
  for (std::ptrdiff_t run = 4; run > 0; run /= 2) {
    for (std::ptrdiff_t end = std::ssize(search.best().passes); end >= run; end -= run) {
      Candidate shorter = search.best();
      shorter.passes.erase(shorter.passes.begin() + end - run, shorter.passes.begin() + end);
      co_await search.score_one(shorter);
      end = std::min(end, std::ssize(search.best().passes) + run);
    }
  }
}

}  // namespace

Task<> sequence_search(Search& search) {
  if (search.space().passes.empty()) co_return;
  std::vector<Candidate> lineages;
  for (const auto& sequence : search.space().sequences) {
    lineages.emplace_back(search.best()).passes = sequence;
  }
  lineages.emplace_back(search.best()).passes = {0};
  const int for_shortening = std::min(search.remaining() / 7, 40);
  SequenceEditor editor(search);

  for (std::size_t count = 4; count > 0; count /= 2) {
    lineages = co_await fittest(search, lineages, count);
    const int to_spend = search.remaining() - for_shortening;
    const int for_later_stages = count == 1 ? 0 : to_spend * 3 / 4;
    co_await climb_lineages(search, editor, lineages, for_shortening + for_later_stages);
  }
  co_await shorten_sequence(search);
}

}  // namespace smartest
