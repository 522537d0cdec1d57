// Jiang, Gao, Ren, Chen and Zhou, "SMARTEST: A Surrogate-Assisted Memetic Algorithm for Code Size
// Reduction". A genetic algorithm over the flags of -Os, whose children climb to a local optimum
// of a random forest before they are compiled. Its three relatives are the paper's ablation.
#include <algorithm>
#include <map>
#include <optional>

#include "search/forest.h"
#include "search/genes.h"
#include "search/papers.h"

namespace smartest::papers {

namespace {

constexpr int kSmartestGenerations = 100;
constexpr double kElitism = 0.1;
constexpr double kCrossoverRate = 0.8;

enum class Climb { kNone, kOnSurrogate, kOnCompiles };

// The paper's 100 from 2,000 builds up. Fewer builds are shared between size and generations.
std::size_t get_population_size(int budget) {
  return static_cast<std::size_t>(std::clamp(100 * std::sqrt(budget / 2000.0), 2.0, 100.0));
}

double get_fitness(const Search& search, const Score& score) {
  return std::max(0.0, search.problem().unoptimised_cost - score.cost);
}

std::vector<Chromosome> breed(Search& search, const Population& parents, std::size_t count) {
  std::vector<double> wheel;
  for (const Individual& parent : parents) wheel.push_back(get_fitness(search, parent.score));
  Random& random = search.random();
  std::vector<Chromosome> children;
  while (children.size() < count) {
    Chromosome first = parents[random.weighted(wheel)].genes;
    Chromosome second = parents[random.weighted(wheel)].genes;
    if (first.size() > 1 && random.chance(kCrossoverRate)) {
      cross_over(first, second, 1 + random.below(first.size() - 1));
    }
    children.push_back(first);
    children.push_back(second);
  }
  children.resize(count);
  return children;
}

class Surrogate {
 public:
  // Refits on all that was ever compiled.
  void learn(Search& search, const Population& population) {
    const std::size_t known = fitness_.size();
    for (const auto& [genes, score] : population)
      fitness_.emplace(genes, get_fitness(search, score));
    if (fitness_.size() == known) return;
    std::vector<Forest::Row> rows;
    std::vector<double> targets;
    for (const auto& [genes, value] : fitness_) {
      rows.emplace_back(genes.begin(), genes.end());
      targets.push_back(value);
    }
    forest_.emplace(rows, targets, search.random().next());
    search.surrogate_rmse = forest_->out_of_bag_rmse();
    local_optima_.clear();
  }

  const Chromosome& climb(const Chromosome& from) {
    Chromosome& optimum = local_optima_[from];
    if (optimum.empty()) {
      Forest::Row row(from.begin(), from.end());
      while (step_up(row)) continue;
      for (const double bit : row) optimum.push_back(static_cast<std::uint16_t>(bit));
    }
    return optimum;
  }

 private:
  bool step_up(Forest::Row& row) const {
    double highest = forest_->predict(row);
    double* best_bit = nullptr;
    for (double& bit : row) {
      bit = 1 - bit;
      if (const double height = forest_->predict(row); height > highest) {
        highest = height;
        best_bit = &bit;
      }
      bit = 1 - bit;
    }
    if (best_bit != nullptr) *best_bit = 1 - *best_bit;
    return best_bit != nullptr;
  }

  std::map<Chromosome, double> fitness_;
  std::optional<Forest> forest_;
  std::map<Chromosome, Chromosome> local_optima_;  // Cached, since children repeat.
};

Task<Chromosome> climb_on_compiles(Search& search, const Genome& genome, Chromosome here) {
  while (true) {
    // `here` comes first, so it stays first unless a neighbour is strictly better.
    std::vector<Chromosome> around(here.size() + 1, here);
    for (std::size_t bit = 0; bit < here.size(); ++bit) around[bit + 1][bit] ^= 1;
    const Population ranked = co_await evaluate(search, genome, around);
    if (ranked[0].genes == here) co_return here;
    here = ranked[0].genes;
  }
}

Task<> evolve(Search& search, Climb climb, double mutation_rate) {
  const Genome genome = Genome::bits(search.space());
  if (genome.length() == 0 || search.remaining() <= 0) co_return;
  const std::size_t size = get_population_size(search.remaining());
  const auto elite = static_cast<std::size_t>(std::ceil(kElitism * static_cast<double>(size)));

  std::vector<Chromosome> children(size);
  for (Chromosome& child : children) child = genome.random(search.random());
  Population population = co_await evaluate(search, genome, children);
  Surrogate surrogate;

  for (int generation = 1; generation < kSmartestGenerations; ++generation) {
    if (climb == Climb::kOnSurrogate) surrogate.learn(search, population);
    children = breed(search, population, size - elite);
    for (Chromosome& child : children) {
      genome.mutate(child, mutation_rate, search.random());
      if (climb == Climb::kOnSurrogate) child = surrogate.climb(child);
      if (climb == Climb::kOnCompiles) child = co_await climb_on_compiles(search, genome, child);
    }
    const Population scored = co_await evaluate(search, genome, children);
    population.resize(elite);
    population.insert(population.end(), scored.begin(), scored.end());
    sort_best_first(population);
  }
}

}  // namespace

Task<> smartest(Search& search) {
  return evolve(search, Climb::kOnSurrogate, 0);
}

Task<> ga(Search& search) {
  return evolve(search, Climb::kNone, 0);
}

Task<> ga_mutation(Search& search) {
  return evolve(search, Climb::kNone, 0.05);
}

Task<> memetic(Search& search) {
  return evolve(search, Climb::kOnCompiles, 0);
}

}  // namespace smartest::papers
