#include "peripheral_model.h"

#include <algorithm>

#include "support/random.h"

namespace smartest::emulator {

std::uint32_t PeripheralModel::read(Address address, std::uint32_t stored,
                                    std::span<const Override> overrides) {
  constexpr std::size_t kMaxPolled = 32;
  constexpr std::uint32_t kReadsBeforePolling = 4;
  const auto force = [](std::uint32_t value, const auto& bits) {
    return (value & ~bits.mask) | (bits.value & bits.mask);
  };
  std::uint32_t value = stored;
  for (const ForcedBits& bits : forced_) {
    if (bits.address == address) value = force(value, bits);
  }

  // A register that is read repeatedly takes other values, so that any polling loop ends.
  auto poll = std::ranges::find(polls_, address, &Poll::address);
  if (poll == polls_.end()) {
    if (polls_.size() == kMaxPolled) polls_.erase(polls_.begin());
    poll = polls_.insert(polls_.end(), {address, 0});
  }
  if (const std::uint32_t count = poll->count++; count >= kReadsBeforePolling) {
    const auto noise = static_cast<std::uint32_t>(Random(address * 257ULL + count).next());
    const std::uint32_t cycle[] = {~0U, 0, value, 1U << (count / 5 % 32), noise};
    value = cycle[(count - kReadsBeforePolling) % 5];
  }

  for (const Override& change : overrides) {
    value = force(value, change);
    if (change.persistent) forced_.push_back({address, change.mask, change.value});
  }
  return value;
}

// A spurious device interrupt often ends in an error handler, so with a timer running the others
// are raised only where a scenario requests them.
std::optional<unsigned> PeripheralModel::choose_interrupt(const Processor& processor,
                                                          std::span<const Override> overrides) {
  const std::vector<unsigned> enabled = processor.get_enabled_interrupts();
  if (enabled.empty()) return std::nullopt;
  const auto is_enabled = [&](unsigned number) { return std::ranges::count(enabled, number) > 0; };
  const std::uint32_t sequence_number = interrupt_count_++;
  unsigned number = enabled[processor.is_timer(enabled[0]) ? 0 : sequence_number % enabled.size()];
  if (!requested_interrupts_.empty() && sequence_number % 2 == 1) {
    const unsigned requested =
        requested_interrupts_[sequence_number / 2 % requested_interrupts_.size()];
    if (is_enabled(requested)) number = requested;
  }
  for (const Override& change : overrides) {
    // The value indexes the enabled interrupts, so that any value is valid.
    number = enabled[change.value % enabled.size()];
    if (change.persistent) requested_interrupts_.push_back(number);
  }
  return number;
}

bool is_polling(std::span<const Event> events) {
  constexpr std::size_t kWindow = 48;
  constexpr std::size_t kMaxPeriod = 16;
  if (events.size() < kWindow || events.size() % kMaxPeriod != 0) return false;
  const std::span<const Event> window = events.last(kWindow);
  const auto repeats = [](const Event& a, const Event& b) {
    return a.is_same_step(b) && a.kind <= Event::Kind::kWrite &&
           (!a.has_result() || a.value == b.value);
  };
  for (std::size_t period = 1; period <= kMaxPeriod; ++period) {
    if (std::ranges::equal(window.subspan(period), window.first(kWindow - period), repeats)) {
      return true;
    }
  }
  return false;
}

}  // namespace smartest::emulator
