#include "optimize/budget.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "optimize/search_pass.h"

namespace smartest {
namespace {

TEST_CASE("an evaluation budget is within BUDGET, and never falls as the search saves more") {
  CHECK(rc::check([] {
    const int budget = *rc::gen::inRange(1, 1000);
    const int live_bytes = *rc::gen::inRange(1, 50'000);
    const int saved = *rc::gen::inRange(0, live_bytes);
    const GainEstimate estimate = GainEstimate::from_compile(
        live_bytes, live_bytes, *rc::gen::inRange(0, 5'000'000), *rc::gen::arbitrary<bool>());
    RC_ASSERT(estimate.get_evaluation_budget(budget, saved) >= 1);
    RC_ASSERT(estimate.get_evaluation_budget(budget, saved) <=
              estimate.get_evaluation_budget(budget, saved + 10));
    RC_ASSERT(estimate.get_evaluation_budget(budget, live_bytes) <= budget);
  }));
}

TEST_CASE("a file that gains gets the whole budget, and one that is mostly headers gets little") {
  CHECK(GainEstimate::from_compile(4000, 4000, 100'000, false).get_evaluation_budget(200, 160) ==
        200);
  CHECK(GainEstimate::from_compile(60, 60, 400'000, false).get_evaluation_budget(200, 0) == 4);
}

TEST_CASE("the search leaves time for validation, but gets at least half of TIME_LIMIT") {
  Budget budget(10, 100);
  const auto start = *budget.get_deadline(0);
  budget.reserve_seconds(20);
  CHECK(*budget.get_deadline() - start == std::chrono::seconds(80));
  budget.reserve_seconds(500);
  CHECK(*budget.get_deadline() - start == std::chrono::seconds(50));
  CHECK(!Budget(10, std::nullopt).get_deadline());
}

TEST_CASE("the passes of every scope share exactly the given builds") {
  CHECK(rc::check([] {
    const int builds = *rc::gen::inRange(1, 2000);
    const auto scope =
        *rc::gen::element(Scope::kTarget, Scope::kFile, Scope::kFunction, Scope::kPasses);
    const std::vector<PlannedPass> plan = plan_passes(scope, *rc::gen::arbitrary<bool>(), builds);
    int total = 0;
    for (const PlannedPass& planned : plan) total += planned.builds;
    RC_ASSERT(total == builds);
    RC_ASSERT(plan.front().builds >= 1);
    RC_ASSERT(std::abs(plan.back().time_share - 1) < 1e-9);
  }));
}

}  // namespace
}  // namespace smartest
