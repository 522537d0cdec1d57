// The genetic algorithm of Andrews and Sasikala, which works on blocks of five flags. For each
// block, two copies get two flips each, and the child takes two flags from one and three from the
// other. A generation's best child replaces the parent if it is no worse.
#include <algorithm>

#include "search/genes.h"
#include "search/papers.h"

namespace smartest::papers {

namespace {

constexpr std::size_t kBlock = 5;

Chromosome flip_two(Chromosome genes, std::size_t block, Random& random) {
  for (int flip = 0; flip < 2; ++flip) {
    // The last block may be short; a flip past its end is lost.
    if (const std::size_t i = block + random.below(kBlock); i < genes.size()) genes[i] ^= 1;
  }
  return genes;
}

}  // namespace

Task<> block_ga(Search& search) {
  const Genome genome = Genome::bits(search.space());
  Individual parent{Chromosome(genome.length(), 1), search.problem().start};
  while (genome.length() > 0) {
    std::vector<Chromosome> children;
    for (std::size_t block = 0; block < genome.length(); block += kBlock) {
      Chromosome first = flip_two(parent.genes, block, search.random());
      Chromosome second = flip_two(parent.genes, block, search.random());
      cross_over(first, second, block + 2);
      children.push_back(first);
    }
    const Population ranked = co_await evaluate(search, genome, children);
    if (!is_better(parent.score, ranked[0].score)) parent = ranked[0];
  }
}

}  // namespace smartest::papers
