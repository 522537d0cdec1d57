#include "latency_check.h"

#include <algorithm>
#include <ranges>

#include "compare.h"
#include "handler_profile.h"

namespace smartest::emulator {

namespace {

constexpr std::uint64_t kAllowedGrowth = 20;  // In instructions.
constexpr std::uint64_t kAllowedPercent = 10;
constexpr std::uint32_t kMaxProbeEvents = 256;

bool exceeds_limit(std::uint64_t before, std::uint64_t after) {
  return after > before + std::max(kAllowedGrowth, before * kAllowedPercent / 100);
}

// The hardware determines how long a handler polls, so each repeated read of a register is
// subtracted, with the instructions that lead to it. Returns false if it waits for an interrupt.
bool subtract_polling(const Trace& expected, const Trace& actual, HandlerRun& before,
                      HandlerRun& after) {
  std::set<Address> polled_registers;
  for (std::size_t i = before.first_event; i < before.end_event; ++i) {
    const Event& a = expected.events[i];
    const Event& b = actual.events[i];
    if (a.kind == Event::Kind::kInterrupt) return false;
    if (a.kind != Event::Kind::kRead || a.handler_wrote_variable) polled_registers.clear();
    if (a.kind != Event::Kind::kRead || polled_registers.insert(a.address).second) continue;
    if (exceeds_limit(a.instructions, b.instructions)) continue;  // It computes between reads.
    before.instructions -= a.instructions;
    after.instructions -= b.instructions;
  }
  return true;
}

// One interrupt for each handler that the image may have.
std::vector<unsigned> list_interrupts(const Image& image, const Machine::InterruptSet& used) {
  constexpr unsigned kSysTick = 15;
  constexpr unsigned kMaxVectors = 496;
  std::vector<unsigned> interrupts;
  if (!image.thumb) {
    constexpr unsigned kSoftware = 3, kTimer = 7, kExternal = 11;
    for (unsigned number = 1; number < 32; ++number) {
      if (used[number] || number == kSoftware || number == kTimer || number == kExternal)
        interrupts.push_back(number);
    }
    return interrupts;
  }
  const auto section = std::ranges::find_if(image.sections, [&](const Image::Section& each) {
    return *image.start - each.load_address < each.bytes.size();
  });
  const Address table = *image.start - section->load_address + section->address;
  std::set<Address> handlers;
  for (unsigned number = kSysTick; number < kMaxVectors; ++number) {
    const Address entry = table + 4 * number;
    if (!section->contains(entry) || image.find_function(entry) != nullptr ||
        image.find_variable(entry) != image.find_variable(table)) {
      break;
    }
    const Address handler = read_number(section->bytes, entry - section->address, 4);
    const bool is_code = handler % 2 == 1 && image.find_function(handler) != nullptr;
    if (used[number] || (is_code && handlers.insert(handler).second)) interrupts.push_back(number);
  }
  return interrupts;
}

// The functions that either run executed, by decreasing growth of their instruction counts.
std::vector<std::string> sort_functions_by_growth(const HandlerProfile& expected,
                                                  const HandlerProfile& actual) {
  std::map<std::string, std::int64_t> growth = actual.instructions_by_function;
  for (const auto& [name, count] : expected.instructions_by_function) growth[name] -= count;
  std::vector<std::string> names = growth | std::views::keys | std::ranges::to<std::vector>();
  std::ranges::stable_sort(names, std::greater{}, [&](const auto& name) { return growth[name]; });
  return names;
}

}  // namespace

void LatencyCheck::add_scenario(const Scenario& scenario, const Trace& expected,
                                const Trace& actual, std::size_t match_count) {
  compare_runs(scenario.overrides, expected, actual, match_count);
  update_probe_point(scenario, expected, match_count);
}

void LatencyCheck::compare_runs(const Overrides& overrides, const Trace& expected,
                                const Trace& actual, std::size_t match_count) {
  constexpr std::size_t kMaxSlowRuns = 3;
  const auto get_growth = [](const SlowRun& run) {
    return run.actual.instructions - run.expected.instructions;
  };
  for (std::size_t i = 0; i < std::min(expected.handler_runs.size(), actual.handler_runs.size());
       ++i) {
    HandlerRun before = expected.handler_runs[i];
    HandlerRun after = actual.handler_runs[i];
    if (before.end_event > match_count || before.interrupt != after.interrupt) return;
    if (before.first_event != after.first_event || before.end_event != after.end_event ||
        !subtract_polling(expected, actual, before, after)) {
      continue;
    }
    measured_interrupts_.insert(before.interrupt);
    if (!exceeds_limit(before.instructions, after.instructions)) continue;
    std::vector<SlowRun>& runs = slow_runs_[before.interrupt];
    SlowRun run{overrides, before, after};
    if (std::ranges::contains(runs, get_growth(run), get_growth)) continue;
    runs.push_back(std::move(run));
    std::ranges::sort(runs, std::greater{}, get_growth);
    runs.resize(std::min(runs.size(), kMaxSlowRuns));
  }
}

void LatencyCheck::update_probe_point(const Scenario& scenario, const Trace& expected,
                                      std::size_t match_count) {
  auto index = static_cast<std::uint32_t>(match_count);
  const auto is_thread_access = [](const Event& event) {
    return event.kind <= Event::Kind::kWrite && !event.in_handler;
  };
  while (index > 0 && !is_thread_access(expected.events[index - 1])) --index;
  if (index-- == 0) return;
  const std::ranges::subrange visits(
      expected.visits.begin(),
      std::ranges::upper_bound(expected.visits, index, {}, &Trace::Visit::next_event));
  // Before main, the variables may not be initialised.
  const std::optional<Address> main = baseline_.get_image().find_function_address("main");
  if (main && !std::ranges::contains(visits, *main, &Trace::Visit::pc)) return;
  if (probe_point_ && probe_point_->coverage >= visits.size()) return;
  probe_point_ = {scenario.overrides, index, visits.size()};
  std::erase_if(probe_point_->overrides,
                [&](const Override& change) { return change.event > index; });
}

void LatencyCheck::probe_unmeasured_handlers() {
  constexpr std::uint64_t kMaxProbingCost = 30'000'000;
  if (!probe_point_) return;
  replay_scenario(baseline_, {probe_point_->overrides, probe_point_->event + 1});
  const std::uint64_t max_cost = baseline_.get_cost() + kMaxProbingCost;
  for (const unsigned interrupt :
       list_interrupts(baseline_.get_image(), baseline_.get_used_interrupts())) {
    if (measured_interrupts_.contains(interrupt) || baseline_.get_cost() > max_cost) continue;
    for (const bool sets_status_bits : {false, true})
      probe_handler(*probe_point_, interrupt, sets_status_bits);
  }
}

// A handler usually does nothing unless it finds a status bit set.
void LatencyCheck::probe_handler(const ProbePoint& point, unsigned interrupt,
                                 bool sets_status_bits) {
  constexpr std::uint32_t kStatusReads = 8;
  constexpr std::uint64_t kHandlerTimeout = 200'000;
  Overrides overrides = point.overrides;
  overrides.push_back({.event = point.event, .forced_interrupt = interrupt});
  for (std::uint32_t i = 1; sets_status_bits && i <= kStatusReads; ++i)
    overrides.push_back({point.event + i, ~0U, ~0U});
  const std::size_t max_events = point.event + kMaxProbeEvents;
  const Trace& expected = baseline_.run(overrides, {max_events, kHandlerTimeout});
  if (expected.handler_runs.empty() || !expected.handler_runs.back().is_forced) return;
  const Trace& actual = candidate_.run(
      overrides,
      {.events = max_events, .event_timeout = kCandidateTimeout, .reference = &expected});
  const auto difference =
      std::ranges::mismatch(expected.events, actual.events, &Event::is_same_step).in1;
  compare_runs(overrides, expected, actual, difference - expected.events.begin());
}

void LatencyCheck::report_slow_handler(const std::vector<std::string>& own_functions,
                                       EmulationResult& result) const {
  constexpr std::size_t kMaxSymbols = 8;
  const Image& before = baseline_.get_image();
  const Image& after = candidate_.get_image();
  for (const SlowRun& run : slow_runs_ | std::views::values | std::views::join) {
    Machine baseline(before, loader_);
    Machine candidate(after, loader_);
    Limits limits{
        .events = run.expected.end_event + 1, .event_timeout = kMaxEventTimeout, .max_cost = ~0U};
    const HandlerProfile expected = profile_handler(baseline, run.overrides, limits, run.expected);
    limits.reference = &baseline.run(run.overrides, limits);
    limits.event_timeout = kCandidateTimeout;
    const HandlerProfile actual = profile_handler(candidate, run.overrides, limits, run.actual);
    // The two builds may be interrupted on different sides of a store.
    if (!have_same_inputs(before, expected, after, actual)) continue;

    result.kind = "handler-latency";
    result.mismatch = std::format(
        "the interrupt handler {} executes {} instructions, where the baseline's executes {}",
        describe_location(before, expected.entry), run.actual.instructions,
        run.expected.instructions);
    add_involved_function(result, before, expected.entry);
    for (const std::string& name : sort_functions_by_growth(expected, actual)) {
      const bool is_own = own_functions.empty() || std::ranges::contains(own_functions, name);
      if (is_own && result.symbols.size() < kMaxSymbols &&
          !std::ranges::contains(result.symbols, name)) {
        result.symbols.push_back(name);
      }
    }
    return;
  }
}

}  // namespace smartest::emulator
