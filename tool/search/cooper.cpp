// Cooper, Schielke and Subramanian, "Optimizing for Reduced Code Space using Genetic Algorithms":
// the genetic algorithm, its work-list shortening, and the random probing it is compared with.
#include <set>

#include "search/genes.h"
#include "search/papers.h"

namespace smartest::papers {

namespace {

constexpr std::size_t kCooperPopulation = 20;
constexpr std::size_t kUpperHalf = kCooperPopulation / 2;
constexpr int kCooperGenerations = 1000;

std::vector<Chromosome> create_random_population(const Genome& genome, Random& random) {
  std::vector<Chromosome> population(kCooperPopulation);
  for (Chromosome& chromosome : population) chromosome = genome.random(random);
  return population;
}

std::vector<Chromosome> next_generation(const Genome& genome, const Population& ranked,
                                        Random& random) {
  std::vector<Chromosome> next;
  for (const Individual& individual : ranked) next.push_back(individual.genes);

  // The worst dies, and three more of the lower half.
  next.pop_back();
  for (int i = 0; i < 3; ++i) {
    const std::size_t victim = kUpperHalf + random.below(next.size() - kUpperHalf);
    next.erase(next.begin() + static_cast<std::ptrdiff_t>(victim));
  }
  // All survivors but the best mutate. The children, added next, do not.
  for (std::size_t i = 1; i < next.size(); ++i) {
    genome.mutate(next[i], i < kUpperHalf ? 0.05 : 0.1, random);
  }
  while (next.size() < kCooperPopulation) {
    Chromosome first = ranked[random.below(kUpperHalf)].genes;
    Chromosome second = ranked[random.below(kUpperHalf)].genes;
    cross_over(first, second, genome.length() / 2);
    next.push_back(first);
    next.push_back(second);
  }
  std::set<Chromosome> distinct;
  for (Chromosome& chromosome : next) {
    if (!distinct.insert(chromosome).second) chromosome = genome.random(random);
  }
  return next;
}

std::vector<Candidate> remove_each_gene(const Candidate& candidate) {
  std::vector<Candidate> shorter;
  for (std::ptrdiff_t i = 0; i < std::ssize(candidate.passes); ++i) {
    std::vector<std::uint16_t>& passes = shorter.emplace_back(candidate).passes;
    passes.erase(passes.begin() + i);
  }
  for (const auto choice : candidate.choices()) shorter.push_back(candidate.with(choice.option, 0));
  return shorter;
}

// The search itself keeps the shortest of equal candidates. Unlike in the paper, the work is
// limited, so the newest entry is taken first: that still reaches a short candidate.
Task<> shorten_best(Search& search) {
  constexpr int kMostExpansions = 64;
  std::vector<Candidate> work_list(1, search.best());
  std::set<Candidate> listed;
  for (int expanded = 0; expanded < kMostExpansions && !work_list.empty(); ++expanded) {
    const std::vector<Candidate> shorter = remove_each_gene(work_list.back());
    work_list.pop_back();
    const std::vector<Score> scores = co_await search.score(shorter);
    for (std::size_t i = 0; i < shorter.size(); ++i) {
      if (!is_better(search.best_score(), scores[i]) && listed.insert(shorter[i]).second) {
        work_list.push_back(shorter[i]);
      }
    }
  }
}

}  // namespace

Task<> cooper(Search& search) {
  const Genome genome = Genome::sequence(search.space());
  if (genome.length() == 0) co_return;
  const int for_shortening = std::min(search.remaining() / 5, 100);
  std::vector<Chromosome> population = create_random_population(genome, search.random());
  for (int generation = 0; generation < kCooperGenerations; ++generation) {
    const Population ranked = co_await evaluate(search, genome, population);
    if (search.remaining() <= for_shortening) break;
    population = next_generation(genome, ranked, search.random());
  }
  co_await shorten_best(search);
}

Task<> random_probing(Search& search) {
  const Genome genome = Genome::sequence(search.space());
  while (genome.length() > 0) {
    const std::vector<Chromosome> batch = create_random_population(genome, search.random());
    co_await evaluate(search, genome, batch);
  }
}

}  // namespace smartest::papers
