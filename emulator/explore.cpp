// Generates scenarios by coverage-guided fuzzing. A site is an event at which the program reads a
// register or waits. Each is tried with many values for a few events; a value that changes the path
// is run further, and kept if it reaches new code or a new site.
#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "scenario.h"

#include "support/random.h"

namespace smartest::emulator {

namespace {

constexpr std::uint64_t kMaxExplorationCost = 300'000'000;
constexpr std::size_t kMaxEvents = 20'000;
constexpr std::size_t kMaxSites = 20'000;
constexpr std::size_t kMaxOverrides = 200;
// In newly covered instructions.
constexpr std::size_t kLargeCoverageGain = 24;
constexpr std::size_t kNewStageCoverage = 60;
constexpr std::uint32_t kMarker = 0xc9b7e69d;
constexpr unsigned kMaxUnproductiveRounds = 2;

// The instructions that a run may execute in covered code, and between two events.
struct InstructionLimits {
  std::uint64_t max_covered_instructions;
  std::uint64_t event_timeout;
};
constexpr InstructionLimits kFirstRun{3'000'000, kMaxEventTimeout};
constexpr InstructionLimits kLongRun{
    1'000'000, 3'000'000};  // For a run with much new coverage, or with the most so far.
constexpr InstructionLimits kNewCode{20'000, 200'000};
constexpr InstructionLimits kNewPath{3'000, 20'000};

class Explorer {
 public:
  Explorer(Machine& machine, std::uint64_t seed) : machine_(machine), random_(seed) {}

  std::vector<Scenario> explore_scenarios() {
    record_run({}, run({}, kFirstRun));
    for (unsigned unproductive_rounds = 0;
         unproductive_rounds < kMaxUnproductiveRounds && has_budget(); ++round_) {
      const std::size_t before = covered_.size();
      for (std::size_t i = 0; round_ > 0 && i < sites_.size(); ++i) enqueue(i);
      while (!queue_.empty() && has_budget()) try_next_site();
      unproductive_rounds = covered_.size() > before ? 0 : unproductive_rounds + 1;
    }
    return scenarios_;
  }

 private:
  struct Site {
    std::size_t run = 0;  // In runs_.
    std::uint32_t index = 0;
    Event event;
    std::size_t depth = 0;  // The distinct instructions before it.
    std::size_t stage = 0;
    std::size_t visit_count = 1;
    bool queued = false;
  };
  // One load in a driver serves many callers and peripherals, so its address alone is no key.
  using SiteKey = std::tuple<Address, Address, Address, Address, std::size_t>;

  using Rank = std::tuple<int, std::size_t, std::size_t>;

  static bool is_site(const Event& event) {
    return event.kind == Event::Kind::kRead || event.kind == Event::Kind::kInterrupt;
  }

  SiteKey get_site_key(const Event& event) const {
    return {event.pc >> (event.after_spinning ? 6 : 0), event.stack_pointer,
            event.last_new_instruction, event.address >> 8, stage_};
  }

  bool has_budget() const { return machine_.get_cost() < kMaxExplorationCost; }
  // Sites whose instruction has had the fewest unproductive trials come first, then the deepest.
  Rank get_rank(std::size_t index) {
    const Site& site = sites_[index];
    return {-static_cast<int>(std::bit_width(failures_[site.event.pc])), site.depth, index};
  }

  void enqueue(std::size_t index) {
    sites_[index].queued = true;
    queue_.push(get_rank(index));
  }

  void try_next_site() {
    const Rank rank = queue_.top();
    const std::size_t index = std::get<2>(rank);
    queue_.pop();
    if (rank != get_rank(index)) return enqueue(index);
    const std::size_t before = covered_.size();
    try_site(sites_[index]);
    sites_[index].queued = false;
    unsigned& failures = failures_[sites_[index].event.pc];
    failures = covered_.size() > before ? 0 : failures + 1;
  }

  const Trace& run(const Overrides& overrides, const InstructionLimits& limits) {
    return machine_.run(overrides, {.events = kMaxEvents,
                                    .event_timeout = limits.event_timeout,
                                    .covered = &covered_,
                                    .max_covered_instructions = limits.max_covered_instructions});
  }

  std::size_t count_new_instructions(const Trace& trace, std::size_t first_event) const {
    const auto first =
        std::ranges::lower_bound(trace.visits, first_event, {}, &Trace::Visit::next_event);
    return std::count_if(first, trace.visits.end(),
                         [&](const Trace::Visit& visit) { return !covered_.contains(visit.pc); });
  }

  // Takes `site` by value, since adding sites reallocates `sites_`.
  void try_site(Site site) {
    stage_ = site.stage;
    Overrides overrides = runs_[site.run];
    std::erase_if(overrides, [&](const Override& change) { return change.event > site.index; });
    if (overrides.size() >= kMaxOverrides) return;
    overrides.push_back({site.index});
    Override& change = overrides.back();
    const auto run_both_variants = [&] {
      for (const bool persistent : {true, false}) {
        change.persistent = persistent;
        run_deeper(overrides);
      }
    };
    if (site.event.kind == Event::Kind::kInterrupt) {
      std::set<std::uint32_t> numbers;
      for (; has_budget(); ++change.value) {
        const Trace& trace = machine_.run(overrides, {site.index + 1U, kMaxEventTimeout});
        if (!numbers.insert(trace.events.back().value).second) break;
        run_both_variants();
      }
      return;
    }

    std::set<std::uint64_t> paths = {hash_path(overrides)};
    const auto try_bits = [&](std::uint32_t mask, std::uint32_t value) {
      change = {site.index, mask, value};
      if (has_budget() && paths.insert(hash_path(overrides)).second) run_both_variants();
    };
    // Single-bit changes come first: values that no chip returns may index past the end of a table.
    const unsigned width = 8U * site.event.size;
    for (unsigned bit = 0; bit < width; ++bit) try_bits(1U << bit, ~site.event.value);
    try_bits(~0U, 0);
    try_bits(~0U, ~0U);
    for (unsigned bit = 0; paths.size() > 1 && bit + 1 < width; ++bit) {
      try_bits(3U << bit, ~site.event.value);
    }
    change = {site.index, ~0U, kMarker};
    for (const auto& [mask, value] : find_compared_constants(overrides, width)) {
      change = {site.index, mask, value};
      run_both_variants();
    }
    for (std::uint32_t byte = 0; round_ == 1 && byte < 256; ++byte) try_bits(0xff, byte);
    for (unsigned i = 0; round_ > 0 && i < 4 && has_budget(); ++i) {
      const std::uint32_t field = (2U << random_.below(8)) - 1;
      change = {site.index, field << (i == 0 ? 0 : random_.below(width)),
                static_cast<std::uint32_t>(random_.next()), random_.chance(0.5)};
      run_deeper(overrides);
    }
  }

  // An identifier or a command byte is compared with a constant, possibly many events later. The
  // last override returns kMarker, so a comparison with any field of that reveals the constant.
  std::set<std::pair<std::uint32_t, std::uint32_t>> find_compared_constants(
      const Overrides& overrides, unsigned width) {
    constexpr std::size_t kMaxValues = 24;
    std::set<std::pair<std::uint32_t, std::uint32_t>> found;  // Masks and values.
    const auto match_operand = [&](std::uint32_t operand, std::uint32_t other) {
      for (const std::uint32_t field : {0xffU, 0xfffU, 0xffffU, ~0U}) {
        for (unsigned shift = 0; shift < width && other <= field; shift += 8) {
          if (operand != (kMarker >> shift & field) || found.size() == kMaxValues) continue;
          found.emplace(field << shift, other << shift);
        }
      }
    };
    const auto on_compare = [&](std::uint32_t a, std::uint32_t b) {
      match_operand(a, b);
      match_operand(b, a);
    };
    machine_.run(overrides, {.events = kMaxEvents,
                             .event_timeout = kNewPath.event_timeout,
                             .covered = &covered_,
                             .max_covered_instructions = kNewPath.max_covered_instructions,
                             .on_compare = on_compare});
    return found;
  }

  // Hashes the path that the program takes for a few events after the last override.
  std::uint64_t hash_path(const Overrides& overrides) {
    constexpr std::size_t kEvents = 6;
    const std::size_t index = overrides.back().event;
    const Trace& trace = machine_.run(
        overrides,
        {.events = index + 1 + kEvents, .event_timeout = kNewPath.max_covered_instructions / 2});
    std::uint64_t path = 0;
    for (std::size_t i = index; i < trace.events.size(); ++i) {
      const Event& event = trace.events[i];
      const std::uint64_t length =
          event.after_spinning ? 0 : std::bit_width(event.instructions / 256);
      path = Random(path ^ event.pc ^ length << 32).next();
      if (event.instructions < 256 && !event.after_spinning) path += event.instructions;
    }
    return path;
  }

  void run_deeper(const Overrides& overrides) {
    const std::size_t index = overrides.back().event;
    const std::size_t stage = stage_;
    const Trace* trace = &run(overrides, kNewPath);
    if (count_new_instructions(*trace, index) > 0) {
      trace = &run(overrides, kNewCode);
      if (trace->visits.size() > max_coverage_ ||
          count_new_instructions(*trace, index) >= kLargeCoverageGain) {
        trace = &run(overrides, kLongRun);
        if (count_new_instructions(*trace, index) >= kNewStageCoverage) stage_ = runs_.size();
      }
    } else if (std::ranges::none_of(
                   std::span(trace->events).subspan(std::min(index, trace->events.size())),
                   [&](const Event& event) {
                     return is_site(event) && !site_indices_.contains(get_site_key(event));
                   })) {
      return;
    }
    record_run(overrides, *trace);
    stage_ = stage;
  }

  void record_run(const Overrides& overrides, const Trace& trace) {
    constexpr std::size_t kRetriedReads = 6;
    const std::size_t first = overrides.empty() ? 0 : overrides.back().event;
    const bool is_deepest = trace.visits.size() > max_coverage_;
    if (overrides.empty() || count_new_instructions(trace, first) > 0) {
      // Only the first run has the timeout of a replay.
      const bool timed_out =
          !overrides.empty() && trace.events.back().kind == Event::Kind::kTimeout;
      const std::size_t length = trace.events.size() - (timed_out ? 1 : 0);
      scenarios_.push_back({overrides, static_cast<std::uint32_t>(length)});
      for (const Trace::Visit& visit : trace.visits) covered_.insert(visit.pc);
    }
    max_coverage_ = std::max(max_coverage_, trace.visits.size());
    if (sites_.size() >= kMaxSites) return;
    runs_.push_back(overrides);
    // The deepest run was ended by one of its last reads, so those are retried even if known.
    const bool is_deepest_and_ended = is_deepest && trace.events.back().ends_run();
    for (std::size_t i = first; i < trace.events.size(); ++i) {
      if (!is_site(trace.events[i])) continue;
      const auto visit = std::ranges::upper_bound(trace.visits, i, {}, &Trace::Visit::next_event);
      add_site({runs_.size() - 1, static_cast<std::uint32_t>(i), trace.events[i],
                static_cast<std::size_t>(visit - trace.visits.begin()), stage_},
               is_deepest_and_ended && i + kRetriedReads >= trace.events.size());
    }
  }

  void add_site(Site site, bool even_if_known) {
    const auto [entry, is_new] = site_indices_.emplace(get_site_key(site.event), sites_.size());
    if (is_new || even_if_known) {
      sites_.push_back(site);
      enqueue(sites_.size() - 1);
      return;
    }
    // The next round tries the site in the context of a random run that reached it.
    Site& known = sites_[entry->second];
    if (known.run == site.run || known.queued) return;
    site.visit_count = ++known.visit_count;
    if (random_.below(site.visit_count) == 0) known = site;
  }

  Machine& machine_;
  Random random_;
  unsigned round_ = 0;
  // The last ancestor run that entered a new stage of the program, such as a device that is now
  // detected. Known sites may lead elsewhere after it, so they count as new.
  std::size_t stage_ = 0;
  std::unordered_set<Address> covered_;
  std::size_t max_coverage_ = 0;
  std::vector<Overrides> runs_;
  std::vector<Site> sites_;
  std::map<SiteKey, std::size_t> site_indices_;
  std::priority_queue<Rank> queue_;
  std::map<Address, unsigned> failures_;
  std::vector<Scenario> scenarios_;
};

}  // namespace

std::vector<Scenario> explore_scenarios(Machine& machine, std::uint64_t seed) {
  return Explorer(machine, seed).explore_scenarios();
}

}  // namespace smartest::emulator
