#include "initial_values.h"

#include <algorithm>
#include <map>

namespace smartest::emulator {

InitialValues::InitialValues(Machine& machine, const Loader& loader, std::size_t events,
                             bool stops_at_main)
    : image_(machine.get_image()) {
  constexpr std::uint32_t kMaxWatchedBytes = 16 << 20;
  std::uint32_t watched = 0;
  for (const Image::Section& section : image_.sections) {
    const bool needs_initialisation =
        section.bytes.empty() ? !loader.clears_variables : section.load_address != section.address;
    const bool watches = needs_initialisation && section.size <= kMaxWatchedBytes - watched;
    watched += watches ? section.size : 0;
    states_.emplace_back(watches ? section.size : 0);
  }
  const auto watch_byte = [&](Access access, Address address, std::uint8_t written) {
    const Image::Section* const section = image_.find_section(address);
    if (section == nullptr) return;
    std::vector<State>& states = states_[section - image_.sections.data()];
    const Address offset = address - section->address;
    if (states.empty() || states[offset] != State::kUnset) return;
    if (access == Access::kRead) {
      states[offset] = State::kReadUnset;
    } else if (written == read_number(section->bytes, offset, 1)) {
      states[offset] = State::kSet;
    }
  };
  const auto watcher = [&](Access access, Address address, unsigned size, std::uint64_t written) {
    for (unsigned i = 0; access != Access::kFetch && i < size; ++i)
      watch_byte(access, address + i, written >> 8 * i & 0xff);
  };
  const Trace& trace =
      machine.watch({.events = events,
                     .event_timeout = kMaxEventTimeout,
                     .until = stops_at_main ? image_.find_function_address("main") : std::nullopt},
                    watcher);
  reached_main_ =
      trace.events.size() < events && (trace.events.empty() || !trace.events.back().ends_run());
}

bool InitialValues::is_initialised(const Image::Symbol& variable) const {
  const Image::Section& section = *image_.find_section(variable.address);
  const std::vector<State>& states = states_[&section - image_.sections.data()];
  if (states.empty()) return true;
  const auto first = states.begin() + (variable.address - section.address);
  return std::all_of(first, first + variable.size,
                     [](State state) { return state == State::kSet; });
}

const Image::Symbol* find_uninitialised_variable(Machine& baseline, Machine& candidate,
                                                 const Loader& loader, std::size_t events) {
  const InitialValues before(baseline, loader, events, true);
  const InitialValues after(candidate, loader, events, before.has_reached_main());
  // By variable; by section for a variable that the compiler generated or renamed.
  std::map<std::string, bool> variables;
  std::map<std::string, bool> sections;
  for (const Image::Symbol& variable : baseline.get_image().variables) {
    const bool initialised = before.is_initialised(variable);
    variables.emplace(variable.name, true).first->second &= initialised;
    const std::string& section = baseline.get_image().find_section(variable.address)->name;
    sections.emplace(section, true).first->second &= initialised;
  }
  for (const Image::Symbol& variable : candidate.get_image().variables) {
    const auto counterpart = variables.find(variable.name);
    const bool expected =
        counterpart != variables.end()
            ? counterpart->second
            : sections[candidate.get_image().find_section(variable.address)->name];
    if (expected && !after.is_initialised(variable)) return &variable;
  }
  return nullptr;
}

}  // namespace smartest::emulator
