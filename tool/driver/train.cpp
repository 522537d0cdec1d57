// Files are searched in waves, and the model is fitted again after each, so that later searches
// spend their builds on the values that matter. The waves grow, which keeps the fitting linear.
#include "driver/train.h"

#include <algorithm>

#include "config/flag_prober.h"
#include "config/tuning_config.h"
#include "optimize/function_index.h"
#include "report/progress.h"
#include "search/auto.h"
#include "search/strategies.h"
#include "source/features.h"
#include "support/error.h"
#include "support/parallel.h"

namespace smartest {
namespace {

constexpr std::size_t kFirstWave = 4;
constexpr int kSearchBuildsPerPruningBuild = 6;

struct Sample {
  const TranslationUnit* unit;
  fs::path name;  // From the directory that holds all the sources. Its first part is the package.
  std::uint64_t seed;
};

// In an order that mixes the packages.
std::vector<Sample> shuffle_samples(const std::vector<const TranslationUnit*>& units) {
  fs::path root = units[0]->source.parent_path();
  for (const TranslationUnit* unit : units) {
    while (!is_within(unit->source, root)) root = root.parent_path();
  }
  std::map<std::uint64_t, Sample> by_seed;
  for (const TranslationUnit* unit : units) {
    const fs::path name = unit->source.lexically_relative(root);
    const std::uint64_t seed = compute_digest(name.string()).low;
    by_seed.insert({seed, {unit, name, seed}});
  }
  std::vector<Sample> samples;
  samples.reserve(by_seed.size());
  for (const auto& [seed, sample] : by_seed) samples.push_back(sample);
  return samples;
}

class Trainer {
 public:
  Trainer(Executor& executor, const Training& training, Progress& progress)
      : executor_(executor), training_(training), progress_(progress), model_(training.known) {}

  void search_wave(const std::vector<Sample>& wave) {
    std::vector<Compile> plain;
    plain.reserve(wave.size());
    for (const Sample& sample : wave) plain.push_back({sample.unit});
    const std::vector<ActionResult> starts = executor_.compile(plain);

    std::vector<FunctionIndex> indexes;
    std::vector<Search>& searches = waves_.emplace_back();
    for (std::size_t i = 0; i < wave.size(); ++i) {
      require_machine_code(*wave[i].unit, starts[i]);
      indexes.emplace_back(starts[i]->measured, std::vector<std::string>{}, false);
      searches.emplace_back(SearchProblem{.space = get_space(*wave[i].unit),
                                          .start = indexes[i].score(starts[i]->measured),
                                          .budget = training_.budget + 1,
                                          .seed = wave[i].seed,
                                          .model = &model_});
    }
    const BatchScorer scorer = [&](const std::vector<Proposal>& proposals) {
      std::vector<Compile> compiles;
      compiles.reserve(proposals.size());
      for (const auto& [i, candidate] : proposals) {
        compiles.push_back({wave[i].unit, searches[i].space().compile_flags(candidate)});
      }
      std::vector<Score> scores;
      for (const ActionResult& result : executor_.compile(compiles)) {
        const FunctionIndex& index = indexes[proposals[scores.size()].search];
        scores.push_back(result ? index.score(result->measured) : Score{});
      }
      return scores;
    };
    const Strategy strategy = [&](Search& search) {
      return search_sample(search, *wave[&search - searches.data()].unit);
    };
    run_searches(searches, strategy, scorer);
    record(wave, searches);
  }

  const Model& model() const { return model_; }

 private:
  static Task<> search_sample(Search& search, const TranslationUnit& unit) {
    const Candidate earlier = find_candidate(search.space(), unit.applied);
    co_await search.score_one(earlier);
    co_await auto_search(search);
    const int budget = search.problem().budget;
    search.set_budget(budget + budget / kSearchBuildsPerPruningBuild);
    co_await prune(search);
  }

  static void require_machine_code(const TranslationUnit& unit, const ActionResult& start) {
    if (!start) throw Error("{} does not compile:\n{}", unit.source.string(), start.error());
    if (start->measured.bitcode) {
      throw Error(
          "{} is compiled for LTO, so its object has no size. Train on a build without LTO.",
          unit.source.string());
    }
  }

  std::shared_ptr<const SearchSpace> get_space(const TranslationUnit& unit) {
    Arguments flags = unit.arguments;
    std::erase_if(flags, [](const std::string& flag) { return matches_glob("-[ID]*", flag); });
    std::shared_ptr<const SearchSpace>& space = spaces_[{unit.language, flags}];
    if (!space) {
      const SpaceRequest request{.compiler = executor_.scanner.get_compiler(unit),
                                 .language = unit.language,
                                 .compile_flags = flags,
                                 .kind = "object",
                                 .directory = unit.directory};
      space = std::make_shared<SearchSpace>(
          select_space(request, create_flag_prober(executor_, unit)).space.without_image_wide());
    }
    return space;
  }

  void record(const std::vector<Sample>& wave, const std::vector<Search>& searches) {
    std::vector<TrainingFile> files(wave.size());
    parallel_for(wave.size(), [&](std::size_t i) {
      const auto& [unit, name, seed] = wave[i];
      const auto features =
          extract_source_features({unit->arguments, unit->directory}, unit->source);
      files[i] = {.package = *name.begin(),
                  .name = name,
                  .features = features ? features->file : std::vector<double>{},
                  .baseline = static_cast<std::int64_t>(searches[i].problem().start.cost),
                  .solutions = select_good_solutions(searches[i])};
    });
    for (TrainingFile& file : files) {
      std::erase_if(model_.files, [&](const TrainingFile& old) { return old.name == file.name; });
      model_.files.push_back(std::move(file));
    }
    for (const Search& search : searches) finished_.push_back(&search);
    model_.effects = fit_effects(finished_, training_.known);
    progress_.advance(wave.size());
  }

  Executor& executor_;
  const Training& training_;
  Progress& progress_;
  Model model_;
  std::map<std::pair<std::string, std::vector<std::string>>, std::shared_ptr<const SearchSpace>>
      spaces_;
  std::deque<std::vector<Search>> waves_;
  std::vector<const Search*> finished_;
};

void require_one_machine(Executor& executor, const std::vector<const TranslationUnit*>& units) {
  const auto machine = [&](const TranslationUnit* unit) {
    const Compiler& compiler = executor.scanner.get_compiler(*unit);
    return compiler.family + " for " + compiler.architecture;
  };
  for (const TranslationUnit* unit : units) {
    if (machine(unit) == machine(units[0])) continue;
    throw Error(
        "a model is for one compiler and architecture, but {} is built by {} and {} by {}. Train "
        "on each apart.",
        units[0]->source.string(), machine(units[0]), unit->source.string(), machine(unit));
  }
}

}  // namespace

Model train(const std::vector<const TranslationUnit*>& units, const Training& training) {
  if (units.empty()) throw Error("there is no C or C++ file to train on.");
  const TemporaryDirectory scratch;
  NinjaRunner runner(scratch.path() / "scratch", find_ninja_on_path(), training.jobs);
  Cache cache(training.cache_dir);
  Executor executor(runner, cache);
  require_one_machine(executor, units);
  executor.scanner.scan_units(units);

  const std::vector<Sample> samples = shuffle_samples(units);
  Progress progress("train");
  progress.start_stage("searching each file", samples.size());
  Trainer trainer(executor, training, progress);
  for (std::size_t done = 0; done < samples.size();) {
    const std::size_t end = std::min(samples.size(), done + std::max(kFirstWave, done / 3));
    trainer.search_wave({samples.begin() + static_cast<std::ptrdiff_t>(done),
                         samples.begin() + static_cast<std::ptrdiff_t>(end)});
    done = end;
  }
  return trainer.model();
}

}  // namespace smartest
