#include "indexed_overrun.h"

#include <map>
#include <set>

#include "compare.h"

namespace smartest::emulator {

namespace {

struct MemoryAccess {
  std::size_t next_event;
  Access kind;
  Address address;

  auto operator<=>(const MemoryAccess&) const = default;
};

// The first instruction that made each access.
using AccessLog = std::map<MemoryAccess, Address>;

const Trace& record_accesses(Machine& machine, const Overrides& overrides, const Limits& limits,
                             AccessLog& log) {
  constexpr std::size_t kMaxAccesses = 1'000'000;
  machine.set_watcher([&](Access access, Address address, unsigned, std::uint64_t) {
    // Before the first event no index depends on a scenario, and start-up code writes everywhere.
    if (access != Access::kFetch && machine.get_event_count() > 0 && log.size() < kMaxAccesses)
      log.try_emplace({machine.get_event_count(), access, address}, machine.get_pc());
  });
  const Trace& trace = machine.run(overrides, limits);
  machine.set_watcher({});
  return trace;
}

// Whether `log` has an access to `address` of the same kind as `access`, at about the same time.
// Compilers move accesses to memory across a few accesses to registers.
bool has_similar_access(const AccessLog& log, const MemoryAccess& access, Address address) {
  constexpr std::size_t kMaxEventDistance = 2;
  const std::size_t first = access.next_event - std::min(access.next_event, kMaxEventDistance);
  for (std::size_t i = first; i <= access.next_event + kMaxEventDistance; ++i) {
    if (log.contains({i, access.kind, address})) return true;
  }
  return false;
}

// Whether `other_log` has no counterpart of `access`. True if `access` is outside all variables;
// false if `other_image` lacks its variable.
bool lacks_counterpart(const Image& image, const MemoryAccess& access, const Image& other_image,
                       const AccessLog& other_log) {
  const Image::Symbol* const variable = image.find_variable(access.address);
  if (variable == nullptr) return true;
  const Image::Symbol* const other = other_image.find_unique_variable(variable->name);
  if (other == nullptr) return false;
  // The counterpart may be wider, and start earlier.
  const Address offset = access.address - variable->address;
  for (Address distance = 0; distance <= std::min(offset, 3U); ++distance) {
    if (has_similar_access(other_log, access, other->address + offset - distance)) return false;
  }
  return true;
}

// By instruction, the variables that it accesses. Generic code, such as memcpy, has none.
std::map<Address, std::set<const Image::Symbol*>> find_accessed_variables(
    const Image& image, const ScenarioSuite& suite) {
  constexpr std::size_t kMaxVariables = 8;
  std::map<Address, std::set<const Image::Symbol*>> variables;
  Machine machine(image, suite.loader);
  machine.set_watcher([&](Access access, Address address, unsigned size, std::uint64_t) {
    const Image::Symbol* const variable =
        access == Access::kFetch ? nullptr : image.find_variable(address);
    if (variable != nullptr && variable->size > size) variables[machine.get_pc()].insert(variable);
  });
  for (const Scenario& scenario : suite.scenarios) replay_scenario(machine, scenario);
  std::erase_if(variables, [](const auto& entry) { return entry.second.size() > kMaxVariables; });
  return variables;
}

}  // namespace

std::optional<IndexedOverrun> find_indexed_overrun(const Image& baseline, const Image& candidate,
                                                   const ScenarioSuite& suite,
                                                   const Scenario& scenario,
                                                   std::size_t last_event) {
  AccessLog expected;
  AccessLog actual;
  Machine baseline_machine(baseline, suite.loader);
  Machine candidate_machine(candidate, suite.loader);
  Limits limits{.events = last_event + 1, .event_timeout = kMaxEventTimeout, .max_cost = ~0U};
  limits.reference = &record_accesses(baseline_machine, scenario.overrides, limits, expected);
  limits.event_timeout = kCandidateTimeout;
  record_accesses(candidate_machine, scenario.overrides, limits, actual);

  const auto arrays = find_accessed_variables(baseline, suite);
  for (const auto& [access, pc] : expected) {
    const auto [event, kind, address] = access;
    const auto entry = arrays.find(pc);
    if (entry == arrays.end()) continue;
    for (const Image::Symbol* const array : entry->second) {
      if (array->contains(address)) continue;
      const Image::Symbol* const moved = candidate.find_unique_variable(array->name);
      if (moved == nullptr) continue;
      const Address moved_address = moved->address + (address - array->address);
      if ((baseline.find_variable(address) != nullptr ||
           candidate.find_variable(moved_address) != nullptr) &&
          has_similar_access(actual, access, moved_address) &&
          lacks_counterpart(baseline, access, candidate, actual) &&
          lacks_counterpart(candidate, {event, kind, moved_address}, baseline, expected)) {
        return IndexedOverrun{event,
                              describe_location(baseline, pc) + " " + describe_overrun(*array)};
      }
    }
  }
  return std::nullopt;
}

}  // namespace smartest::emulator
