// The encodings and operators that the papers' strategies share.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "search/search.h"

namespace smartest::papers {

using Choices = std::vector<Candidate::Choice>;

// Every value of every option, except each option's first, which adds no flag.
Choices list_all_choices(const SearchSpace& space);

// The values that turn off a pass that -Os runs, or all values if the catalogue marks none.
Choices list_switches(const SearchSpace& space);

using Chromosome = std::vector<std::uint16_t>;

// Translates chromosomes into candidates.
class Genome {
 public:
  // A bit for each switch: 1 leaves the pass on, and 0 turns it off.
  static Genome bits(const SearchSpace& space);
  // Twelve genes that each name a pass, or an option's value where the order of passes is fixed.
  static Genome sequence(const SearchSpace& space);

  std::size_t length() const { return length_; }  // 0 when there is nothing to search.
  Candidate express(const Chromosome& chromosome) const;
  Chromosome random(Random& random) const;
  // Gives each gene another value with this probability.
  void mutate(Chromosome& chromosome, double rate, Random& random) const;

 private:
  enum class Gene { kBit, kChoice, kPass };

  Genome(Gene gene, std::size_t length, std::size_t alleles, Choices choices)
      : gene_(gene), length_(length), alleles_(alleles), choices_(std::move(choices)) {}

  Gene gene_;
  std::size_t length_;
  std::size_t alleles_;
  Choices choices_;
};

// Swaps the genes from `point` on.
void cross_over(Chromosome& first, Chromosome& second, std::size_t point);

struct Individual {
  Chromosome genes;
  Score score;
};
using Population = std::vector<Individual>;

// Scores in one batch, and sorts the best first.
Task<Population> evaluate(Search& search, const Genome& genome, std::vector<Chromosome> batch);
void sort_best_first(Population& population);

}  // namespace smartest::papers
