#include "optimize/valid_changes.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <deque>

namespace smartest {
namespace {

class StepCounter : public ProgressObserver {
 public:
  void advance_stage(std::size_t step_count) override { total_steps += step_count; }
  std::size_t total_steps = 0;
};

CheckResult fail_with(std::string message) {
  return std::unexpected(Violation{.message = std::move(message)});
}

bool keeps_symbol(const TuningConfig& config, const std::string& symbol) {
  return std::ranges::contains(config, OptionValue(KeptSymbol{symbol}), &OptionAssignment::value);
}

// One flag for each of many units. Each flag saves ten bytes, and each kept symbol costs one.
struct BisectionFixture {
  explicit BisectionFixture(std::size_t unit_count = 64, int builds = 1000)
      : units(unit_count), budget(builds, std::nullopt) {
    for (const TranslationUnit& unit : units)
      changes.add({CodeRegion::from_unit(unit), "option", Arguments{"-mflag"}, "safe", true});
    callbacks.score = [this](const TuningConfig& config) {
      ++link_count;
      Score score{10'000};
      for (const OptionAssignment& assignment : config)
        score.cost += assignment.region.is_image() ? 1 : -10;
      return score;
    };
  }

  bool has_unit(const TuningConfig& config, std::size_t index) const {
    return std::ranges::contains(config, &units[index], &OptionAssignment::get_unit);
  }

  ValidatedConfig bisect(const std::function<CheckResult(const TuningConfig&)>& validate) {
    callbacks.validate = [&](const TuningConfig& config) {
      ++link_count;
      ++validation_count;
      return validate(config);
    };
    BisectionLimit limit(budget, observer, "test", 1'000'000);
    return apply_valid_changes({}, changes, callbacks, limit);
  }

  std::deque<TranslationUnit> units;
  Budget budget;
  StepCounter observer;
  TuningConfig changes;
  ValidationCallbacks callbacks;
  std::size_t link_count = 0;
  std::size_t validation_count = 0;
};

std::set<std::size_t> generate_indices(int max_count, std::size_t limit) {
  return *rc::gen::resize(max_count, rc::gen::container<std::set<std::size_t>>(rc::gen::resize(
                                         100, rc::gen::inRange<std::size_t>(0, limit))));
}

// Each of the `faulty` units has a violation of its own.
CheckResult check_units(const BisectionFixture& fixture, const std::set<std::size_t>& faulty,
                        const TuningConfig& config) {
  for (const std::size_t index : faulty) {
    if (fixture.has_unit(config, index))
      return fail_with("function" + std::to_string(index) + " is lost");
  }
  return {};
}

TEST_CASE("exactly the faulty assignments are rejected, in few validations") {
  CHECK(rc::check([] {
    const std::set<std::size_t> faulty = generate_indices(4, 128);
    BisectionFixture fixture(128);
    const ValidatedConfig result = fixture.bisect(
        [&](const TuningConfig& config) { return check_units(fixture, faulty, config); });
    RC_ASSERT(result.config.size() == 128 - faulty.size());
    RC_ASSERT(check_units(fixture, faulty, result.config).has_value());
    RC_ASSERT(result.rejections.size() == faulty.size());
    for (const ValidatedConfig::Rejection& rejection : result.rejections)
      RC_ASSERT(*rejection.lost_saving == 10);
    RC_ASSERT(fixture.validation_count <= 1 + 14 * faulty.size());
  }));
}

TEST_CASE("all bisection of a run stays within its limit, shows progress, and ends valid") {
  CHECK(rc::check([] {
    const std::set<std::size_t> faulty = generate_indices(40, 128);
    const int builds = *rc::gen::inRange(1, 60);
    BisectionFixture fixture(128, builds);
    for (int call = 0; call < 2; ++call) {
      const ValidatedConfig result = fixture.bisect(
          [&](const TuningConfig& config) { return check_units(fixture, faulty, config); });
      RC_ASSERT(check_units(fixture, faulty, result.config).has_value());
      RC_ASSERT(result.config.size() + result.rejections.size() + result.untested_count == 128U);
    }
    // Each call's test of the undivided list is not bisection.
    RC_ASSERT(std::cmp_less_equal(fixture.link_count - 2, std::max(builds, 30)));
    RC_ASSERT(fixture.observer.total_steps == fixture.link_count - 2);
  }));
}

TEST_CASE("a violation that does not depend on the file rejects the option once") {
  BisectionFixture fixture(100, 20);
  fixture.changes.add({CodeRegion::from_unit(fixture.units[99]), "other", Arguments{"-fother"}});
  const ValidatedConfig result = fixture.bisect([](const TuningConfig& config) {
    if (config.find_option("option") == nullptr) return CheckResult{};
    return fail_with("the stack grows to " + std::to_string(config.size()) + " bytes");
  });
  CHECK(result.untested_count == 0);
  REQUIRE(result.config.size() == 1);
  CHECK(result.config.find_option("other") != nullptr);
  TuningLog log;
  for (const auto& [assignment, violation, lost_saving] : result.rejections)
    log.add_rejection({{"-mflag"}, assignment.region.units, violation, lost_saving});
  REQUIRE(log.rejections.size() == 1);
  CHECK(log.rejections[0].units.size() == 100);
}

TEST_CASE_FIXTURE(BisectionFixture, "a suspect unit is isolated without a search") {
  const ValidatedConfig result = bisect([&](const TuningConfig& config) -> CheckResult {
    if (!has_unit(config, 37)) return {};
    return std::unexpected(Violation{.message = "it breaks", .suspect_units = {&units[37]}});
  });
  CHECK(result.config.size() == 63);
  CHECK(validation_count == 2);
}

TEST_CASE_FIXTURE(BisectionFixture, "lost symbols are kept, one after another") {
  const auto validate = [](const TuningConfig& config) -> CheckResult {
    for (const std::string symbol : {"vectors", "handler"}) {
      if (!keeps_symbol(config, symbol))
        return std::unexpected(Violation{.message = symbol + " is lost", .symbols = {symbol}});
    }
    return {};
  };
  const ValidatedConfig result = bisect(validate);
  CHECK(result.config.size() == 66);
  CHECK(result.repairs.at(0).violation.message == "vectors is lost");
  callbacks.can_keep_symbols = false;
  CHECK(bisect(validate).config.empty());
}

TEST_CASE_FIXTURE(BisectionFixture, "the cheapest repair that passes is taken") {
  callbacks.propose_repairs = [](const TuningConfig& /*config*/, const Violation& /*violation*/) {
    return std::vector<TuningConfig>{
        {assign_kept_symbol("b"), assign_kept_symbol("c"), assign_kept_symbol("d")},
        {assign_kept_symbol("a")},
        {assign_kept_symbol("b"), assign_kept_symbol("e")}};
  };
  const ValidatedConfig result = bisect([](const TuningConfig& config) {
    return keeps_symbol(config, "b") ? CheckResult{} : fail_with("the stack grows");
  });
  CHECK(keeps_symbol(result.config, "e"));
  CHECK(result.rejections.empty());
}

}  // namespace
}  // namespace smartest
