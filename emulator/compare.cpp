#include "compare.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "alignment_check.h"
#include "indexed_overrun.h"
#include "initial_values.h"
#include "latency_check.h"
#include "lockset_check.h"

namespace smartest::emulator {

namespace {

// These access registers through non-volatile pointers, or are called by the compiler, so two
// correct builds may access registers differently in them.
bool is_in_library(const Image& image, Address pc) {
  static const std::vector<std::string> kGlobs = {"memcpy*", "memmove*", "memset*",  "memcmp",
                                                  "str???",  "strn???",  "__aeabi_*"};
  const Image::Symbol* const function = image.find_function(pc);
  return function != nullptr && matches_any_glob(kGlobs, function->name);
}

bool is_ignored(const Scenario& scenario, std::size_t index, Address address) {
  return std::ranges::any_of(scenario.ignored_ranges, [&](const IgnoredEventRange& range) {
    return range.first <= index && index <= range.last && range.address == address;
  });
}

// Printing a number with a different digit count shifts the indices of all later events.
bool may_be_misaligned(const Scenario& scenario, std::size_t index) {
  constexpr std::size_t kMargin = 128;
  return std::ranges::any_of(scenario.ignored_ranges, [&](const IgnoredEventRange& range) {
    return range.first < range.last && range.first <= index && index <= range.last + kMargin;
  });
}

class Comparison {
 public:
  Comparison(const Image& baseline, const Image& candidate, const ScenarioSuite& suite)
      : suite_(suite),
        baseline_(baseline, suite.loader, kBaselineConditions),
        candidate_(candidate, suite.loader),
        alignment_(baseline, candidate),
        lockset_(baseline_, candidate_),
        latency_(baseline_, candidate_, suite.loader) {}

  EmulationResult compare(const std::vector<std::string>& own_functions) {
    result_.limit = suite_.limit;
    for (const Scenario& scenario : suite_.scenarios) {
      if (candidate_.get_cost() > kMaxComparisonCost) {
        return {.unsupported_reason = "it exceeds the instruction limit for all scenarios"};
      }
      EmulationResult failure = compare_scenario(scenario);
      if (!failure.unsupported_reason.empty()) return failure;
      // A wrong initial value is the root cause of any access mismatch, so it takes precedence.
      if (scenario.overrides.empty()) check_initial_values(failure);
      if (!failure.mismatch.empty()) return failure;
    }
    if (const auto failure = alignment_.find_mismatch()) return *failure;
    lockset_.stop_watching_threads();
    latency_.probe_unmeasured_handlers();
    if (const auto failure = lockset_.find_mismatch()) return *failure;
    latency_.report_slow_handler(own_functions, result_);
    add_coverage(own_functions);
    return result_;
  }

 private:
  static constexpr std::uint64_t kMaxComparisonCost = 200'000'000;

  EmulationResult compare_scenario(const Scenario& scenario) {
    const Trace& expected = replay_scenario(baseline_, scenario);
    const Limits limits{.events = expected.events.size(),
                        .event_timeout = kCandidateTimeout,
                        .reference = &expected};
    const Trace& actual = candidate_.run(scenario.overrides, limits);
    std::size_t match_count = count_matching_events(scenario, expected, actual);
    for (std::size_t i = 0; i < match_count; ++i) {
      if (is_busy_wait_lost(expected.events[i], actual.events[i]))
        return describe_lost_wait(expected.events[i]);
    }
    if (match_count < expected.events.size() &&
        (actual.events[match_count].kind == Event::Kind::kUnsupported ||
         (!is_permitted_difference(scenario, expected, actual, match_count) &&
          reproduces_with_other_delays(scenario, expected, limits, match_count)))) {
      const std::optional<IndexedOverrun> overrun = find_indexed_overrun(
          baseline_.get_image(), candidate_.get_image(), suite_, scenario, match_count);
      if (!overrun) return describe_failure(expected, actual, match_count);
      append_limit(result_.limit, overrun->description);
      match_count = overrun->next_event;
    }
    accumulate_metrics(expected, actual, match_count);
    alignment_.add_scenario(scenario, expected, actual, match_count);
    lockset_.finish_scenario(expected, match_count);
    latency_.add_scenario(scenario, expected, actual, match_count);
    return {};
  }

  EmulationResult describe_failure(const Trace& expected, const Trace& actual,
                                   std::size_t index) const {
    const Image& image = candidate_.get_image();
    const Event& event = actual.events[index];
    if (event.kind != Event::Kind::kUnsupported)
      return describe_difference(baseline_.get_image(), expected, image, actual, index);
    EmulationResult result{.unsupported_reason =
                               describe_location(image, event.pc) + " " + actual.end_reason};
    add_involved_function(result, image, event.pc);
    return result;
  }

  // The number of events before the first difference.
  std::size_t count_matching_events(const Scenario& scenario, const Trace& expected,
                                    const Trace& actual) const {
    for (std::size_t i = 0; i < expected.events.size(); ++i) {
      const Event& a = expected.events[i];
      const Event& b = actual.events[i];
      if (a.kind == Event::Kind::kHalt && b.kind == Event::Kind::kTimeout) continue;
      if (!a.is_same_step(b)) return i;
      if (!a.has_result() || a.value == b.value || is_ignored(scenario, i, a.address)) continue;
      const bool are_pointers = std::ranges::binary_search(scenario.pointers, i) ||
                                (baseline_.get_image().is_high_address(a.value) &&
                                 candidate_.get_image().is_high_address(b.value));
      if (!are_pointers || have_different_pointees(a, b)) return i;
    }
    return expected.events.size();
  }

  // Only a pointer to the start of a variable identifies that variable. Even that may be a
  // past-the-end pointer of the previous variable, or an MPU value with flag bits.
  bool have_different_pointees(const Event& a, const Event& b) const {
    const Image& before = baseline_.get_image();
    const Image& after = candidate_.get_image();
    const Image::Symbol* const expected_variable = before.find_variable(a.value);
    const Image::Symbol* const actual_variable = after.find_variable(b.value);
    if (expected_variable == nullptr || actual_variable == nullptr ||
        expected_variable->address != a.value || a.address >= 0xe0000000 ||
        !before.find_section(a.value)->writable || !after.find_section(b.value)->writable) {
      return false;
    }
    const Image::Symbol* const ends_before = before.find_variable(a.value - 1);
    const Image::Symbol* const ends_after = after.find_variable(b.value - 1);
    if (ends_before != nullptr && ends_after != nullptr && ends_before->name == ends_after->name) {
      return false;
    }
    if (expected_variable->name == actual_variable->name)
      return actual_variable->address != b.value &&
             expected_variable->size == actual_variable->size;
    return actual_variable->address == b.value &&
           std::ranges::count(after.variables, expected_variable->name, &Image::Symbol::name) ==
               1 &&
           std::ranges::count(before.variables, actual_variable->name, &Image::Symbol::name) == 1;
  }

  // Whether two correct builds could differ at event `index`. The comparison then ends there.
  bool is_permitted_difference(const Scenario& scenario, const Trace& expected, const Trace& actual,
                               std::size_t index) const {
    const Event& a = expected.events[index];
    const Event& b = actual.events[index];
    if (b.kind == Event::Kind::kFault) return false;
    const auto in_library = [](const Image& image, const Event& event) {
      return event.kind <= Event::Kind::kWrite && is_in_library(image, event.pc);
    };
    if (in_library(baseline_.get_image(), a) || in_library(candidate_.get_image(), b)) return true;
    // puts() may write in two calls what printf() writes in one.
    const bool uses_other_print_function =
        a.print_function != b.print_function && a.print_function != 0 && b.print_function != 0;
    return (uses_other_print_function && !a.is_same_step(b)) || may_be_misaligned(scenario, index);
  }

  // The instruction of a wait loop at which an interrupt is taken is arbitrary, so a mismatch must
  // reproduce with other interrupt delays.
  bool reproduces_with_other_delays(const Scenario& scenario, const Trace& expected,
                                    const Limits& limits, std::size_t index) {
    const auto follows_spin_wait = [](const Event& event) { return event.after_spinning; };
    if (std::ranges::none_of(std::span(expected.events).first(index), follows_spin_wait))
      return true;
    for (const unsigned delay : {3U, 11U, 29U}) {
      Machine candidate(candidate_.get_image(), suite_.loader, {.interrupt_delay = delay});
      Machine baseline(baseline_.get_image(), suite_.loader, {.interrupt_delay = delay});
      if (count_matching_events(scenario, expected, candidate.run(scenario.overrides, limits)) >
          index) {
        return false;
      }
      const Limits prefix_limits{
          .events = index + 1, .event_timeout = kCandidateTimeout, .reference = &expected};
      const Trace& rerun = baseline.run(scenario.overrides, prefix_limits);
      const Event& event = expected.events[index];
      if (rerun.events.size() <= index || !rerun.events[index].is_same_step(event) ||
          (event.has_result() && rerun.events[index].value != event.value)) {
        return false;
      }
    }
    return true;
  }

  // The candidate cannot have the loop if it executes fewer instructions than the baseline has
  // iterations.
  static bool is_busy_wait_lost(const Event& expected, const Event& actual) {
    constexpr std::uint32_t kMinIterations = 32;
    return expected.delay_iterations >= kMinIterations &&
           actual.delay_iterations < expected.delay_iterations / 8 &&
           actual.instructions < expected.instructions / 4 && !expected.after_spinning &&
           actual.instructions < expected.delay_iterations;
  }

  EmulationResult describe_lost_wait(const Event& event) const {
    EmulationResult result{.kind = "busy-wait"};
    result.mismatch = std::format("the busy wait in {} is optimised away",
                                  describe_location(baseline_.get_image(), event.delay_loop));
    add_involved_function(result, baseline_.get_image(), event.delay_loop);
    add_involved_function(result, baseline_.get_image(), event.pc);
    return result;
  }

  void check_initial_values(EmulationResult& result) {
    // A run that ends before its start-up code does leaves every variable unset.
    if (result.kind == "fault" || result.kind == "hang") return;
    const Image::Symbol* const variable = find_uninitialised_variable(
        baseline_, candidate_, suite_.loader, suite_.scenarios.front().length);
    if (variable == nullptr) return;
    result = {.mismatch = std::format("the variable {} does not have its initial value at main",
                                      demangle(variable->name)),
              .kind = "initial-value",
              .symbols = {variable->name}};
  }

  void accumulate_metrics(const Trace& expected, const Trace& actual, std::size_t match_count) {
    // The length of a short spin wait measures only the latency of WaitDetector.
    constexpr std::uint32_t kMinMeasuredSpin = 2000;
    ++result_.scenarios;
    std::int64_t before = 0;
    std::int64_t after = 0;
    for (std::size_t i = 0; i < match_count; ++i) {
      const Event& a = expected.events[i];
      const Event& b = actual.events[i];
      result_.accesses += a.kind <= Event::Kind::kWrite || a.kind == Event::Kind::kOutput ? 1 : 0;
      result_.stack_before = std::max<std::int64_t>(result_.stack_before, a.stack_used);
      result_.stack_after = std::max<std::int64_t>(result_.stack_after, b.stack_used);
      if (a.after_spinning &&
          (a.instructions < kMinMeasuredSpin || b.instructions / 8 > a.instructions)) {
        continue;
      }
      before += a.instructions;
      after += b.instructions;
    }
    if (before > result_.instructions_before) {
      result_.instructions_before = before;
      result_.instructions_after = after;
    }
    for (const Trace::Visit& visit : expected.visits) {
      if (visit.next_event < match_count) covered_.insert(visit.pc);
    }
  }

  void add_coverage(const std::vector<std::string>& own_functions) {
    const Image& image = baseline_.get_image();
    const std::set<std::string> own(own_functions.begin(), own_functions.end());
    std::map<std::string, std::pair<std::int64_t, std::int64_t>> bytes;  // Total and executed.
    Address counted_end = 0;                                             // Aliases count once.
    for (const Image::Symbol& function : image.functions) {
      if ((!own.empty() && !own.contains(function.name)) || function.end() <= counted_end) continue;
      counted_end = function.end();
      const Image::Section& section = *image.find_section(function.address);
      auto& [total_bytes, run] = bytes[function.name];
      for (Address pc = function.address; pc < function.end();) {
        const bool is_code = image.is_instruction(pc);
        const unsigned size = !is_code ? 2 : get_instruction_size(image, section, pc);
        total_bytes += is_code ? size : 0;
        run += is_code && covered_.contains(pc) ? size : 0;
        pc += size;
      }
    }
    for (const auto& [name, count] : bytes) {
      result_.code_bytes += count.first;
      result_.code_bytes_run += count.second;
      if (count.second == 0) result_.functions_not_run.push_back(name);
    }
    std::ranges::stable_sort(result_.functions_not_run, std::greater{},
                             [&](const std::string& name) { return bytes[name].first; });
  }

  const ScenarioSuite& suite_;
  Machine baseline_;
  Machine candidate_;
  AlignmentCheck alignment_;
  LocksetCheck lockset_;
  LatencyCheck latency_;
  std::unordered_set<Address> covered_;
  EmulationResult result_;
};

}  // namespace

EmulationResult compare(const Image& baseline, const Image& candidate, const ScenarioSuite& suite,
                        const std::vector<std::string>& own_functions) {
  // The processor reads the vector table at the start of flash, wherever the linker placed it.
  const auto get_lowest_address = [](const Image& image) {
    Address address = ~0U;
    for (const Image::Section& section : image.sections) {
      if (!section.bytes.empty()) address = std::min(address, section.load_address);
    }
    return address;
  };
  if (!candidate.start || (baseline.thumb && baseline.start == get_lowest_address(baseline) &&
                           candidate.start != baseline.start)) {
    EmulationResult result{
        .mismatch = "it cannot start: there is no vector table where the baseline has it",
        .kind = "fault"};
    const Image::Symbol* const table = baseline.find_variable(baseline.start.value_or(0));
    if (table != nullptr) result.symbols.push_back(table->name);
    return result;
  }
  return Comparison(baseline, candidate, suite).compare(own_functions);
}

}  // namespace smartest::emulator
