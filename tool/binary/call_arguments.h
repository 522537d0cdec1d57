// Constant propagation over one function's instructions, to find the arguments of its calls.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "binary/binary_image.h"

namespace smartest {

struct ValueSource {
  enum class Kind {
    constant,       // `value` is the constant, which may be an address.
    parameter,      // `value` is the index of one of the function's register parameters.
    stack_address,  // `value` is the offset from the stack pointer at function entry.
  };

  Kind kind = Kind::constant;
  std::int64_t value = 0;

  auto operator<=>(const ValueSource&) const = default;
};

// Every value that a register may hold; no value if that set is unknown.
using ValueSet = std::optional<std::set<ValueSource>>;
using CallArguments = std::array<ValueSet, 4>;

// The register arguments of each call and jump in `function`, by instruction address. Only 32-bit
// Arm is analysed: for another machine the result is empty.
std::map<std::uint64_t, CallArguments> trace_call_arguments(const BinaryImage& image,
                                                            const Symbol& function);

}  // namespace smartest
