#include "handler_profile.h"

#include <algorithm>

namespace smartest::emulator {

HandlerProfile profile_handler(Machine& machine, const Overrides& overrides, const Limits& limits,
                               const HandlerRun& run) {
  const Image& image = machine.get_image();
  HandlerProfile profile;
  std::unordered_set<Address> written_bytes;
  std::uint64_t instruction_count = 0;
  machine.set_watcher([&](Access access, Address address, unsigned size, std::uint64_t) {
    const HandlerRun* const active = machine.get_active_handler();
    if (active == nullptr || active->start_time != run.start_time) return;
    if (access == Access::kFetch) {
      const Image::Symbol* const function = image.find_function(address);
      if (function != nullptr) ++profile.instructions_by_function[function->name];
      // A RISC-V vector table holds jumps.
      if (++instruction_count <= (image.thumb ? 1 : 2)) profile.entry = address;
    } else if (access == Access::kWrite) {
      for (unsigned i = 0; i < size; ++i) written_bytes.insert(address + i);
    } else if (const Image::Symbol* const variable = image.find_variable(address)) {
      if (written_bytes.contains(address) || image.is_constant(address)) return;
      profile.inputs.try_emplace({variable->name, address - variable->address, size},
                                 machine.read_memory(address, std::min(size, 4U)));
    }
  });
  machine.run(overrides, limits);
  machine.set_watcher({});
  return profile;
}

bool have_same_inputs(const Image& baseline, const HandlerProfile& expected, const Image& candidate,
                      const HandlerProfile& actual) {
  const auto may_be_pointer = [](const Image& image, std::uint32_t value) {
    constexpr Address kMinVectorTableSize = 64;
    return image.is_high_address(value) ||
           (value >= kMinVectorTableSize && image.find_section(value) != nullptr);
  };
  return std::ranges::all_of(expected.inputs, [&](const auto& input) {
    const auto& [location, value] = input;
    const auto other = actual.inputs.find(location);
    return other == actual.inputs.end() || other->second == value ||
           (std::get<2>(location) >= 4 && may_be_pointer(baseline, value) &&
            may_be_pointer(candidate, other->second));
  });
}

}  // namespace smartest::emulator
