#include "optimize/search_driver.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "optimize/fake_evaluator.h"
#include "optimize/merge_gains.h"
#include "search/strategies.h"

namespace smartest {
namespace {

using Regions = SearchPass::Regions;

constexpr int kOptionCount = 4;

std::string get_flag(int option) {
  return "-foption" + std::to_string(option);
}

std::shared_ptr<const SearchSpace> create_space(int option_count) {
  const auto space = std::make_shared<SearchSpace>();
  for (int option = 0; option < option_count; ++option)
    space->options.push_back({.name = get_flag(option), .values = {{}, {{get_flag(option)}}}});
  return space;
}

std::vector<RegionProblem> create_unit_problems(const FakeEvaluator& program, int budget) {
  std::vector<RegionProblem> problems;
  const auto space = create_space(kOptionCount);
  for (const TranslationUnit& unit : program.units) {
    RegionProblem problem{CodeRegion::from_unit(unit), {.space = space, .budget = budget}};
    problem.assign = [&unit, space](auto& chosen) {
      return assign_candidate(unit, *space, chosen);
    };
    std::ranges::copy_if(program.functions, std::back_inserter(problem.functions),
                         [&](const FunctionId& function) { return function.unit == &unit; });
    problems.push_back(std::move(problem));
  }
  return problems;
}

std::vector<RegionProblem> create_function_problems(const FakeEvaluator& program, int budget,
                                                    int option_count = kOptionCount) {
  std::vector<RegionProblem> problems;
  const auto space = create_space(option_count);
  for (const FunctionId& function : program.functions) {
    const auto assign = [function, space](const Candidate& chosen) {
      return TuningConfig{assign_function_options(function, space->compile_flags(chosen))};
    };
    problems.push_back({CodeRegion::from_function(function),
                        {.space = space, .budget = budget},
                        assign,
                        {function},
                        true});
  }
  return problems;
}

struct DriverFixture {
  PassResult run_pass(Regions regions, int builds, PassInput input, double merge_share = 0) {
    input.strategy = [](Search& search) {
      return select_greedily(search, [](const Option& /*option*/) { return false; });
    };
    return SearchDriver(budget, log, observer)
        .run_pass({{"test", regions, SearchPass::Evaluation::kLink, 1, merge_share}, builds},
                  std::move(input));
  }

  Budget budget{100, std::nullopt};
  TuningLog log;
  ProgressObserver observer;
};

TEST_CASE("functions that share builds each reach their optimum, in one build per option") {
  CHECK(rc::check([] {
    FakeEvaluator program(*rc::gen::inRange(1, 4), *rc::gen::inRange(1, 6), true);
    double optimum = program.evaluate_one({}).score.cost;
    for (const FunctionId& function : program.functions) {
      for (int option = 0; option < kOptionCount; ++option) {
        const int change = *rc::gen::resize(100, rc::gen::inRange(-10, 10));
        program.size_changes[{function, get_flag(option)}] = change;
        optimum += std::min(change, 0);
      }
    }
    DriverFixture fixture;
    const PassResult result = fixture.run_pass(Regions::kFunctions, 10,
                                               {.regions = create_function_problems(program, 10),
                                                .evaluator = &program,
                                                .image_evaluator = &program});
    RC_ASSERT(fixture.log.search_compile_count == kOptionCount);
    RC_ASSERT(fixture.budget.get_spent_builds() == kOptionCount);
    RC_ASSERT(program.evaluate_one({nullptr, result.changes}).score.cost == optimum);
  }));
}

TEST_CASE_FIXTURE(DriverFixture, "units are charged once, and flags get their marginal savings") {
  FakeEvaluator program(3, 1, false);
  program.size_changes = {{{program.functions[0], get_flag(0)}, -8},
                          {{program.functions[0], get_flag(2)}, -6},
                          {{program.functions[2], get_flag(1)}, 4}};
  const PassResult result = run_pass(
      Regions::kUnits, 10,
      {.regions = create_unit_problems(program, 10), .evaluator = &program, .base_cost = 600});
  CHECK(lower_config(result.changes).flags ==
        UnitMap<Arguments>{{&program.units[0], {get_flag(0), get_flag(2)}}});
  CHECK(result.changes.find_option(get_flag(0))->marginal_saving == 8);
  CHECK(result.changes.find_option(get_flag(2))->marginal_saving == 6);
  CHECK(budget.get_spent_builds() == kOptionCount);
  CHECK(log.curve.back().cost == 586);
}

TEST_CASE_FIXTURE(DriverFixture, "a gain that the real source does not show is dropped") {
  FakeEvaluator program(1, 1, false);
  program.size_changes = {{{program.functions[0], get_flag(0)}, -30}};
  FakeEvaluator real_sources = program;
  real_sources.size_changes.begin()->second = 2;
  CHECK(run_pass(Regions::kUnits, 10,
                 {.regions = create_unit_problems(program, 10),
                  .evaluator = &program,
                  .exact_evaluator = &real_sources})
            .changes.empty());
}

TEST_CASE_FIXTURE(DriverFixture, "a gain that a loss in the same unit hides is kept for later") {
  FakeEvaluator program(1, 2, false);
  program.size_changes = {{{program.functions[0], get_flag(1)}, -10},
                          {{program.functions[1], get_flag(1)}, 20}};
  const PassResult result = run_pass(Regions::kUnits, 10,
                                     {.regions = create_unit_problems(program, 10),
                                      .evaluator = &program,
                                      .collects_function_candidates = true});
  CHECK(result.changes.empty());
  REQUIRE(result.function_candidates.size() == 1);
  CHECK(result.function_candidates.at(program.functions[0])[0].find_option(get_flag(1)) != nullptr);
}

TEST_CASE_FIXTURE(DriverFixture, "a region stops early unless its gain estimate is removed") {
  FakeEvaluator program(1, 1, true);
  std::vector<RegionProblem> problems = create_function_problems(program, 20, 20);
  problems[0].gain_estimate = GainEstimate::from_compile(20, 20, 1000, false);
  run_pass(Regions::kUnits, 20, {.regions = problems, .evaluator = &program});
  CHECK(budget.get_spent_builds() == 4);
  problems[0].gain_estimate.reset();
  run_pass(Regions::kUnits, 20, {.regions = problems, .evaluator = &program});
  CHECK(budget.get_spent_builds() == 4 + 20);
}

TEST_CASE_FIXTURE(DriverFixture, "overlapping regions get separate builds, within the pass's") {
  FakeEvaluator program(1, 8, true);
  for (const FunctionId& function : program.functions)
    program.size_changes[{function, get_flag(0)}] = -4;
  std::vector<RegionProblem> problems = create_function_problems(program, 1, 1);
  for (std::size_t i = 1; i < problems.size(); ++i)
    problems[i].functions.push_back(program.functions[0]);
  const PassResult result =
      run_pass(Regions::kInlining, 4,
               {.regions = problems, .evaluator = &program, .image_evaluator = &program}, 0.25);
  CHECK(result.changes.size() == 3);
  CHECK(budget.get_spent_builds() == 4);
}

TEST_CASE_FIXTURE(DriverFixture, "spare builds isolate the candidate that fails a shared build") {
  FakeEvaluator program(1, 4, true);
  for (const FunctionId& function : program.functions)
    program.size_changes[{function, get_flag(0)}] = -4;
  std::vector<RegionProblem> problems = create_function_problems(program, 1, 1);
  problems[2].assign = [&](const Candidate& /*candidate*/) {
    return TuningConfig{assign_function_options(program.functions[2], {"-fbroken"})};
  };
  program.failing_flags = {"-fbroken"};
  CHECK(run_pass(Regions::kInlining, 8, {.regions = problems, .evaluator = &program})
            .changes.size() == 3);
}

TEST_CASE_FIXTURE(DriverFixture, "merging drops the changes that make the image larger") {
  FakeEvaluator program(16, 1, true);
  std::vector<ConfigChange> changes;
  for (const FunctionId& function : program.functions) {
    program.size_changes[{function, get_flag(0)}] = function == program.functions[5] ? 100 : -20;
    changes.push_back({{assign_function_options(function, {get_flag(0)})}, 20});
  }
  BisectionLimit limit(budget, observer, "test", 30);
  const TuningConfig merged = merge_gains(changes, program, limit);
  CHECK(merged.size() == 15);
  CHECK(!merged.group_by_unit().contains(&program.units[5]));
  CHECK(program.build_count <= 9);
}

}  // namespace
}  // namespace smartest
