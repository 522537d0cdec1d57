#include "search/genes.h"

#include <algorithm>

#include "search/distribution.h"

namespace smartest::papers {

Choices list_all_choices(const SearchSpace& space) {
  Choices choices;
  for (std::size_t option = 0; option < space.options.size(); ++option) {
    for (std::size_t value = 1; value < space.options[option].values.size(); ++value) {
      choices.push_back({static_cast<std::uint16_t>(option), static_cast<std::uint16_t>(value)});
    }
  }
  return choices;
}

Choices list_switches(const SearchSpace& space) {
  Choices choices = list_all_choices(space);
  std::erase_if(choices, [&](const Candidate::Choice& choice) {
    return !space.options[choice.option].on_by_default || choice.value != 1;
  });
  return choices.empty() ? list_all_choices(space) : choices;
}

Genome Genome::bits(const SearchSpace& space) {
  const Choices choices = list_switches(space);
  return {Gene::kBit, choices.size(), 2, choices};
}

Genome Genome::sequence(const SearchSpace& space) {
  if (!space.passes.empty()) return {Gene::kPass, kSequenceLength, space.passes.size(), {}};
  const Choices choices = list_all_choices(space);
  // With more genes than options, nearly every chromosome would change them all.
  const std::size_t length = std::min({kSequenceLength, space.options.size(), choices.size()});
  return {Gene::kChoice, length, choices.size(), choices};
}

Candidate Genome::express(const Chromosome& chromosome) const {
  Candidate candidate;
  const auto choose = [&](std::size_t i) { candidate.set(choices_[i].option, choices_[i].value); };
  for (std::size_t i = 0; i < length_; ++i) {
    if (gene_ == Gene::kPass) candidate.passes.push_back(chromosome[i]);
    if (gene_ == Gene::kChoice) choose(chromosome[i]);
    if (gene_ == Gene::kBit && chromosome[i] == 0) choose(i);
  }
  return candidate;
}

Chromosome Genome::random(Random& random) const {
  Chromosome chromosome(length_);
  for (std::uint16_t& gene : chromosome) gene = static_cast<std::uint16_t>(random.below(alleles_));
  return chromosome;
}

void Genome::mutate(Chromosome& chromosome, double rate, Random& random) const {
  if (alleles_ < 2) return;
  for (std::uint16_t& gene : chromosome) {
    if (random.chance(rate)) {
      gene = static_cast<std::uint16_t>((gene + 1 + random.below(alleles_ - 1)) % alleles_);
    }
  }
}

void cross_over(Chromosome& first, Chromosome& second, std::size_t point) {
  for (std::size_t i = point; i < first.size(); ++i) std::swap(first[i], second[i]);
}

Task<Population> evaluate(Search& search, const Genome& genome, std::vector<Chromosome> batch) {
  std::vector<Candidate> candidates;
  candidates.reserve(batch.size());
  for (const Chromosome& chromosome : batch) candidates.push_back(genome.express(chromosome));
  const std::vector<Score> scores = co_await search.score(candidates);
  Population population;
  for (std::size_t i = 0; i < batch.size(); ++i) population.push_back({batch[i], scores[i]});
  sort_best_first(population);
  co_return population;
}

void sort_best_first(Population& population) {
  std::ranges::stable_sort(population, is_better, &Individual::score);
}

}  // namespace smartest::papers
