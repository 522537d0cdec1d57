#include <algorithm>

#include "compare.h"
#include "initial_values.h"

namespace smartest::emulator {

namespace {

constexpr std::uint64_t kMaxFilteringCost = 60'000'000;
constexpr std::uint64_t kMaxReplayCost = 12'000'000;  // Beyond the first scenario.

bool is_comparable(const Event& event) {
  return event.kind <= Event::Kind::kHalt;
}

Loader infer_loader(const Image& image) {
  constexpr std::size_t kEvents = 2000;
  Loader loader;
  Machine machine(image, loader);
  const InitialValues values(machine, loader, kEvents, true);
  const auto is_cleared = [&](const Image::Symbol& variable) {
    return image.find_section(variable.address)->bytes.empty() && values.is_initialised(variable);
  };
  const auto is_in_bss = [&](const Image::Symbol& variable) {
    return image.find_section(variable.address)->name.contains("bss");
  };
  loader.clears_variables = std::ranges::any_of(image.variables, is_in_bss) &&
                            std::ranges::none_of(image.variables, is_cleared);
  loader.enables_fpu = machine.run({}, {kEvents, kMaxEventTimeout / 16}).end_reason == kFpuDisabled;
  return loader;
}

// Ignores the write at `index` and its neighbours, such as the other digits of a number.
void ignore_nearby_writes(Scenario& scenario, const Trace& trace, std::uint32_t index) {
  constexpr unsigned kMaxWrites = 24;
  constexpr std::uint32_t kMaxEventDistance = 400;

  const Event& event = trace.events[index];
  const auto find_range_end = [&](int step) {
    std::uint32_t last = index;
    unsigned writes = 0;
    for (std::uint32_t i = index, n = 0; i < trace.events.size() && n < kMaxEventDistance;
         i += step, ++n) {
      if (!trace.events[i].is_same_step(event)) continue;
      last = i;
      if (++writes > kMaxWrites) break;
    }
    return last;
  };
  const IgnoredEventRange range{find_range_end(-1), find_range_end(1), event.address};
  IgnoredEventRange* const previous =
      scenario.ignored_ranges.empty() ? nullptr : &scenario.ignored_ranges.back();
  if (previous != nullptr && previous->address == range.address && previous->first <= range.first &&
      range.first <= previous->last) {
    previous->last = std::max(previous->last, range.last);
  } else {
    scenario.ignored_ranges.push_back(range);
  }
}

class SuiteBuilder {
 public:
  SuiteBuilder(const ElfFile& file, const Image& image)
      : suite_{infer_loader(image)},
        shifted_image_(shift(image, file)),
        baseline_(image, suite_.loader, kBaselineConditions),
        perturbed_(image, suite_.loader, kPerturbedConditions),
        shifted_(shifted_image_.image, suite_.loader) {}

  ScenarioSuite build_suite(std::uint64_t seed) {
    std::vector<Scenario> found = explore_scenarios(baseline_, seed);
    const std::uint64_t explored = get_cost();
    add_scenario(found.front());
    // A later scenario often covers all that an earlier one does.
    for (std::size_t i = found.size(); i-- > 1 && get_cost() - explored < kMaxFilteringCost;) {
      add_scenario(found[i]);
    }
    // Neighbours in this order share the longest prefixes, and so checkpoints.
    std::ranges::sort(suite_.scenarios, {}, &Scenario::overrides);
    drop_over_budget_scenarios();
    record_overrun();
    return suite_;
  }

 private:
  std::uint64_t get_cost() const {
    return baseline_.get_cost() + perturbed_.get_cost() + shifted_.get_cost();
  }

  void add_scenario(Scenario scenario) {
    if (scenario.length == 0) return;
    const bool is_first = scenario.overrides.empty();
    const Trace& trace = replay_scenario(baseline_, scenario);
    const Event& last = trace.events.back();
    if (!is_comparable(last)) {
      scenario.length = static_cast<std::uint32_t>(trace.events.size() - 1);
      if (is_first || trace.visits.size() > max_coverage_) record_limit(trace);
    } else if (trace.visits.size() > max_coverage_) {
      suite_.limit.clear();
    }
    max_coverage_ = std::max(max_coverage_, trace.visits.size());
    if (!is_first && !truncate_scenario(scenario, trace)) return;

    const std::uint32_t original_length = scenario.length;
    exclude_unstable_events(scenario, trace, perturbed_);
    if (can_shift_) exclude_unstable_events(scenario, trace, shifted_);
    if (is_first && scenario.length < original_length && suite_.limit.empty()) {
      suite_.limit = describe_location(baseline_.get_image(), trace.events[scenario.length].pc) +
                     " depends on addresses, on timing or on uninitialised memory";
    }
    for (std::uint32_t i = 0; i < scenario.length; ++i) {
      if (trace.events[i].read_own_code) ignore_next_result(scenario, trace, i);
    }
    if (!is_first && !truncate_scenario(scenario, trace)) return;
    for (const Trace::Visit& visit : trace.visits) {
      if (visit.next_event < scenario.length) covered_.insert(visit.pc);
    }
    suite_.scenarios.push_back(std::move(scenario));
  }

  // An overrun may be a bug in the source, so it is reported even if other scenarios get further.
  void record_overrun() {
    const std::optional<Machine::Overrun>& overrun = baseline_.get_first_overrun();
    if (!overrun) return;
    append_limit(suite_.limit,
                 describe_location(baseline_.get_image(), overrun->pc) + " " + overrun->end_reason);
  }

  void record_limit(const Trace& trace) {
    suite_.limit = describe_location(baseline_.get_image(), trace.events.back().pc) + " " +
                   describe_event(trace, trace.events.size() - 1);
  }

  // Ends `scenario` shortly after the last code that only it covers. Returns false if there is
  // none.
  bool truncate_scenario(Scenario& scenario, const Trace& trace) const {
    constexpr std::uint32_t kTail = 64;
    const auto visit = std::ranges::find_if(
        trace.visits.rbegin(), trace.visits.rend(), [&](const Trace::Visit& each) {
          return each.next_event < scenario.length && !covered_.contains(each.pc);
        });
    if (visit == trace.visits.rend()) return false;
    scenario.length = std::min(scenario.length, visit->next_event + kTail);
    std::erase_if(scenario.overrides,
                  [&](const Override& change) { return change.event >= scenario.length; });
    return true;
  }

  // After code has been read as data, the next value may be a part of it or its checksum.
  static void ignore_next_result(Scenario& scenario, const Trace& trace, std::uint32_t index) {
    constexpr std::uint32_t kMaxEventDistance = 16;
    for (std::uint32_t i = index; i < std::min(scenario.length, index + kMaxEventDistance); ++i) {
      if (trace.events[i].has_result()) return ignore_nearby_writes(scenario, trace, i);
    }
  }

  void exclude_unstable_events(Scenario& scenario, const Trace& trace, Machine& variant) {
    constexpr std::uint64_t kVariantTimeout = 200'000;
    constexpr std::uint32_t kPointerTolerance = 0x100;  // For the stack, and for flags in low bits.
    const bool is_shifted = &variant == &shifted_;
    const Trace& other = variant.run(
        scenario.overrides,
        {.events = scenario.length, .event_timeout = kVariantTimeout, .reference = &trace});
    Scenario result = scenario;
    for (std::uint32_t i = 0; i < result.length; ++i) {
      const Event& event = trace.events[i];
      if (!event.is_same_step(other.events[i])) {
        // Unless an address has just been printed, it is the shifted image that is broken.
        const bool is_ignored =
            !result.ignored_ranges.empty() && i <= result.ignored_ranges.back().last;
        if (is_shifted && scenario.overrides.empty() && !is_ignored) {
          can_shift_ = false;
          break;
        }
        result.length = i;
      } else if (event.has_result() && event.value != other.events[i].value) {
        const std::uint32_t moved = other.events[i].value - event.value;
        if (is_shifted && event.size == 4 &&
            moved - shifted_image_.distance + kPointerTolerance <= 2 * kPointerTolerance) {
          result.pointers.push_back(i);
        } else {
          ignore_nearby_writes(result, trace, i);
        }
      }
    }
    scenario = std::move(result);
  }

  void drop_over_budget_scenarios() {
    add_executed_functions(replay_scenario(baseline_, suite_.scenarios.front()));
    const std::uint64_t first = baseline_.get_cost();
    std::size_t count = 1;
    for (; count < suite_.scenarios.size() && baseline_.get_cost() - first < kMaxReplayCost;
         ++count) {
      add_executed_functions(replay_scenario(baseline_, suite_.scenarios[count]));
    }
    suite_.scenarios.resize(count);
  }

  void add_executed_functions(const Trace& trace) {
    const std::vector<Image::Symbol>& functions = baseline_.get_image().functions;
    for (const Trace::Visit& visit : trace.visits) {
      const Image::Symbol* const function = baseline_.get_image().find_function(visit.pc);
      if (function == nullptr || visit.next_event >= trace.events.size()) continue;
      for (const Image::Symbol& alias :
           std::ranges::equal_range(functions, function->address, {}, &Span::address)) {
        if (alias.contains(visit.pc)) suite_.executed_functions.insert(alias.name);
      }
    }
  }

  ScenarioSuite suite_;
  ShiftedImage shifted_image_;
  Machine baseline_;
  Machine perturbed_;
  Machine shifted_;
  bool can_shift_ = true;
  std::unordered_set<Address> covered_;
  std::size_t max_coverage_ = 0;
};

}  // namespace

ScenarioSuite make_suite(const ElfFile& file, const Image& image, std::uint64_t seed) {
  if (!image.start) throw UnsupportedImage("it has no vector table");
  ScenarioSuite suite = SuiteBuilder(file, image).build_suite(seed);
  if (std::ranges::max(suite.scenarios, {}, &Scenario::length).length == 0) {
    throw UnsupportedImage("before any access to a register, {}", suite.limit);
  }
  return suite;
}

const Trace& replay_scenario(Machine& baseline, const Scenario& scenario) {
  return baseline.run(
      scenario.overrides,
      {.events = scenario.length, .event_timeout = kMaxEventTimeout, .max_cost = ~0U});
}

void append_limit(std::string& limit, const std::string& description) {
  if (!limit.contains(description)) limit += (limit.empty() ? "" : "; ") + description;
}

std::string describe_location(const Image& image, Address pc) {
  const Image::Symbol* const function = image.find_function(pc);
  if (function != nullptr) return demangle(function->name);
  const Image::Section* const section = image.find_section(pc);
  return section != nullptr ? "code in " + section->name : "code outside the image";
}

}  // namespace smartest::emulator
