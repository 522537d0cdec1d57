#pragma once

#include <optional>
#include <vector>

#include "machine.h"

namespace smartest::emulator {

// Records which variables the start-up code initialised.
class InitialValues {
 public:
  // Runs the scenario without overrides for `events` events, or until `main` if `stops_at_main`.
  InitialValues(Machine& machine, const Loader& loader, std::size_t events, bool stops_at_main);

  bool has_reached_main() const { return reached_main_; }
  // Whether each byte had its value before it was first read. A constant always has.
  bool is_initialised(const Image::Symbol& variable) const;

 private:
  enum class State : std::uint8_t { kUnset, kSet, kReadUnset };

  const Image& image_;
  std::vector<std::vector<State>> states_;  // For each byte of each section to initialise.
  bool reached_main_ = false;
};

// A variable that the candidate leaves uninitialised, though the baseline initialises it.
const Image::Symbol* find_uninitialised_variable(Machine& baseline, Machine& candidate,
                                                 const Loader& loader, std::size_t events);

}  // namespace smartest::emulator
