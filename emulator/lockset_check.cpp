#include "lockset_check.h"

#include <algorithm>

namespace smartest::emulator {

namespace {

// Larger variables are stacks, heaps and buffers, which ownership protects and not masking.
constexpr std::uint32_t kMaxVariableSize = 256;

bool is_watched(const Image& image, Address address) {
  const Image::Symbol* const variable = image.find_variable(address);
  return variable != nullptr && variable->size <= kMaxVariableSize && !image.is_constant(address);
}

Machine::InterruptSet get_unmasked_interrupts(const Processor& processor) {
  Machine::InterruptSet interrupts;
  for (const unsigned number : processor.get_enabled_interrupts())
    interrupts[number] = !processor.is_masked(number);
  return interrupts;
}

}  // namespace

LocksetCheck::LocksetCheck(Machine& baseline, Machine& candidate)
    : baseline_(baseline), candidate_(candidate) {
  baseline.set_watcher([this](Access access, Address address, unsigned size, std::uint64_t) {
    if (access != Access::kFetch) watch_baseline(access, address, size);
  });
  candidate.set_watcher([this](Access access, Address address, unsigned size, std::uint64_t) {
    if (access != Access::kFetch) watch_candidate(address, size);
  });
}

void LocksetCheck::watch_baseline(Access access, Address address, unsigned size) {
  if (const HandlerRun* const handler = baseline_.get_active_handler()) {
    if (access != Access::kWrite || !handler->is_interrupt ||
        !is_watched(baseline_.get_image(), address)) {
      return;
    }
    for (unsigned i = 0; i < size; ++i)
      baseline_bytes_[address + i].writers.set(handler->interrupt);
    return;
  }
  if (!watches_threads_ || baseline_.get_used_interrupts().none() ||
      !is_watched(baseline_.get_image(), address)) {
    return;
  }
  const InterruptSet unmasked = get_unmasked_interrupts(baseline_.get_processor());
  const InterruptSet masked = baseline_.get_used_interrupts() & ~unmasked;
  for (unsigned i = 0; i < size; ++i) {
    BaselineByte& byte = baseline_bytes_[address + i];
    byte.masked |= masked;
    byte.unmasked |= unmasked;
  }
}

void LocksetCheck::watch_candidate(Address address, unsigned size) {
  if (!watches_threads_ || candidate_.get_active_handler() != nullptr ||
      candidate_.get_used_interrupts().none() || !is_watched(candidate_.get_image(), address)) {
    return;
  }
  const InterruptSet unmasked = get_unmasked_interrupts(candidate_.get_processor());
  for (unsigned i = 0; unmasked.any() && i < size; ++i) {
    UnmaskedAccess& first = scenario_accesses_[address + i];
    if (first.interrupts.none()) first = {unmasked, candidate_.get_event_count()};
  }
}

// Near the end of a truncated scenario, the candidate may already have made an access that the
// baseline makes just after it.
void LocksetCheck::finish_scenario(const Trace& expected, std::size_t match_count) {
  constexpr std::size_t kMargin = 8;
  const bool is_complete =
      match_count > 0 && match_count == expected.events.size() && expected.events.back().ends_run();
  for (const auto& [address, access] : scenario_accesses_) {
    if (is_complete || access.next_event + kMargin < match_count)
      candidate_bytes_[address] |= access.interrupts;
  }
  scenario_accesses_.clear();
}

std::optional<EmulationResult> LocksetCheck::find_mismatch() const {
  for (const Image::Symbol& variable : baseline_.get_image().variables) {
    for (Address offset = 0; offset < std::min(variable.size, kMaxVariableSize); ++offset) {
      const auto byte = baseline_bytes_.find(variable.address + offset);
      if (byte == baseline_bytes_.end()) continue;
      const auto& [writers, masked, unmasked] = byte->second;
      const InterruptSet lockset = writers & masked & ~unmasked;
      if (lockset.none()) continue;
      const Image::Symbol* const moved = candidate_.get_image().find_unique_variable(variable.name);
      if (moved == nullptr || moved->size != variable.size ||
          baseline_.get_image().find_unique_variable(variable.name) == nullptr) {
        break;
      }
      const auto access = candidate_bytes_.find(moved->address + offset);
      if (access == candidate_bytes_.end() || (access->second & lockset).none()) continue;
      return EmulationResult{
          .mismatch = std::format("{} is accessed while the interrupt whose handler writes it is "
                                  "unmasked, which it never is in the baseline",
                                  demangle(variable.name)),
          .kind = "critical-section",
          .symbols = {variable.name}};
    }
  }
  return std::nullopt;
}

}  // namespace smartest::emulator
