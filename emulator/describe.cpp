// Messages reach logs, reports and the cache, and any value in an image may come from a secret
// definition. So they name functions and variables, and never quote a value, a data address or
// output text. Only the `trace` command prints those.

#include <algorithm>
#include <format>

#include "compare.h"

namespace smartest::emulator {

namespace {

// The variable that starts at the address that `event` writes, if any.
const Image::Symbol* find_pointee(const Image& image, const Event& event) {
  const Image::Symbol* const variable = image.find_variable(event.value);
  return event.value > 0xffff && variable != nullptr && variable->address == event.value ? variable
                                                                                         : nullptr;
}

// For two events of one kind that differ only in a value or an address. Otherwise empty.
std::string describe_operand_mismatch(const Image& baseline, const Event& expected,
                                      const Image& candidate, const Event& actual) {
  if (expected.kind != actual.kind || expected.size != actual.size) return "";
  switch (actual.kind) {
    case Event::Kind::kRead:
      return "reads a different register";
    case Event::Kind::kWrite: {
      if (expected.address != actual.address) return "writes to a different register";
      const Image::Symbol* const before = find_pointee(baseline, expected);
      const Image::Symbol* const after = find_pointee(candidate, actual);
      if (before == nullptr || after == nullptr) return "writes a different value to a register";
      return std::format("gives a register a different pointer ({}, not {})", demangle(after->name),
                         demangle(before->name));
    }
    case Event::Kind::kInterrupt:
      return "has different interrupts enabled";
    case Event::Kind::kOutput:
      return "prints different text";
    case Event::Kind::kExit:
      return "exits with a different status";
    default:
      return "";
  }
}

}  // namespace

std::string describe_event(const Trace& trace, std::size_t index) {
  const Event& event = trace.events[index];
  const std::string target =
      event.size == 4 ? "a register" : std::format("{} bits of a register", 8 * event.size);
  switch (event.kind) {
    case Event::Kind::kRead:
      return "reads " + target;
    case Event::Kind::kWrite:
      return "writes " + target;
    case Event::Kind::kInterrupt:
      return "waits for an interrupt";
    case Event::Kind::kOutput:
      return "prints text";
    case Event::Kind::kExit:
      return "exits";
    case Event::Kind::kHalt:
      return "loops forever";
    case Event::Kind::kTimeout:
      return "exceeds the instruction limit without a register access";
    default:
      return trace.end_reason;
  }
}

void add_involved_function(EmulationResult& result, const Image& image, Address pc) {
  const Image::Symbol* const function = image.find_function(pc);
  if (function != nullptr && !std::ranges::contains(result.symbols, function->name)) {
    result.symbols.push_back(function->name);
  }
}

EmulationResult describe_difference(const Image& baseline, const Trace& expected,
                                    const Image& candidate, const Trace& actual,
                                    std::size_t index) {
  const Event& a = expected.events[index];
  const Event& b = actual.events[index];
  const bool hangs = b.kind == Event::Kind::kHalt || b.kind == Event::Kind::kTimeout ||
                     b.kind == Event::Kind::kInterrupt;
  EmulationResult result{.kind = b.kind == Event::Kind::kFault ? "fault"
                                 : hangs                       ? "hang"
                                                               : "access"};
  const std::string location = describe_location(candidate, b.pc);
  const std::string baseline_location = describe_location(baseline, a.pc);
  const std::string reference =
      location == baseline_location ? "the baseline" : "the baseline's " + baseline_location;
  const std::string operand_mismatch = describe_operand_mismatch(baseline, a, candidate, b);
  result.mismatch = operand_mismatch.empty()
                        ? std::format("{} {}, where {} {}", location, describe_event(actual, index),
                                      reference, describe_event(expected, index))
                        : std::format("{} {} than {}", location, operand_mismatch, reference);
  if (b.after_spinning && b.kind == Event::Kind::kInterrupt) {
    result.mismatch += "; a variable that a handler changes may lack `volatile`";
  }
  add_involved_function(result, baseline, a.pc);
  add_involved_function(result, candidate, b.pc);
  if (index > 0) add_involved_function(result, baseline, expected.events[index - 1].pc);
  // Then the functions that the baseline first executed before this event, the latest first.
  constexpr std::size_t kMaxSymbols = 8;
  for (auto visit = expected.visits.rbegin(); visit != expected.visits.rend(); ++visit) {
    if (visit->next_event > index || result.symbols.size() >= kMaxSymbols) continue;
    add_involved_function(result, baseline, visit->pc);
  }
  return result;
}

}  // namespace smartest::emulator
