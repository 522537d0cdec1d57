#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "binary/instructions.h"

namespace smartest {

class BinaryImage;
struct Symbol;

// An instruction at which control leaves one function for another.
struct CallSite {
  enum class Kind {
    call,
    tail_call,  // A jump, after the frame was freed.
    cold_part,  // A jump to the function's own cold part, which keeps the frame.
  };

  Kind kind = Kind::call;
  std::uint64_t address = 0;
  const Symbol* callee = nullptr;  // Null if the image has no function there.
  std::string name;                // Clones folded. Empty for a call through a pointer.
  bool is_last = false;            // Only the epilogue follows, so a jump could have done.
};

// What the instructions of one function say of it.
struct FunctionSummary {
  std::vector<CallSite> calls;
  std::int64_t frame = 0;  // With the return address; without alloca and arrays of variable length.
  // The encodings of its undecoded instructions. If there are any, `frame` is a lower bound.
  std::multiset<std::string_view> undecoded;
  int multiplies = 0;  // Of floating-point numbers, with the product rounded.
  int fused_adds = 0;
  int fused_subtracts = 0;
  int block_copies = 0;
  bool may_pass_product = false;  // A rounded one may be its result, or an argument of a call.
  // Whether any of its instructions does so; see Instruction.
  bool exposes_stack = false;
  bool switches_stack = false;
  bool uses_fpu = false;
  bool enables_fpu = false;
  bool sets_trap_vector = false;
  bool leaves_trap = false;
};

FunctionSummary summarise_function(const BinaryImage& image, const Symbol& function,
                                   std::span<const Instruction> instructions);

// The indices of the instructions of the same function that can directly follow one of them.
// Where a jump through a table leads is not known.
std::vector<std::size_t> find_successors(std::span<const Instruction> instructions,
                                         std::size_t index);

}  // namespace smartest
