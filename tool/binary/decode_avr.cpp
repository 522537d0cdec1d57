// By encoding, since Capstone does not know AVR. The stack pointer is an I/O register there: a
// function reads it into a pair of registers, subtracts its frame, and writes it back.

#include "binary/decoder.h"
#include "binary/sections.h"

namespace smartest {
namespace {

class AvrDecoder : public Decoder {
 public:
  void start_function() override { *this = {}; }

  void decode(std::string_view bytes, char /*mapping*/, Instruction& instruction) override {
    const std::uint32_t word = read_little_endian(bytes, 0, 2);
    instruction.size = get_instruction_size(word);
    instruction.is_padding = word == 0;
    decode_flow(word, read_little_endian(bytes, 2, 2), instruction);
    decode_stack_effect(word, instruction);
    after_load_ = (word & 0xfe00) == 0x9000 || (word & 0xd200) == 0x8000;
  }

  // With -mcall-prologues: each word that the jump skips is one of 18 pushes, and X is the frame.
  void expand_helper(Instruction& instruction, std::int64_t addend) override {
    constexpr std::int64_t kSavedRegisters = 18;
    if (instruction.symbol == "__prologue_saves__") {
      instruction.flow = Flow::next;
      instruction.pushed = kSavedRegisters - addend / 2 + x_;
      instruction.sets_frame = true;
      instruction.exposes_stack = x_ != 0;
    }
    if (instruction.symbol == "__epilogue_restores__") instruction.flow = Flow::leave;
    if (instruction.symbol.starts_with("__tablejump")) instruction.flow = Flow::jump_table;
  }

 private:
  using Flow = Instruction::Flow;
  static constexpr unsigned kX = 26, kFramePointer = 28, kStackPointerPort = 0x3d;

  static std::uint32_t get_instruction_size(std::uint32_t word) {
    return (word & 0xfe0c) == 0x940c || (word & 0xfc0f) == 0x9000 ? 4 : 2;  // jmp, call; lds, sts
  }

  static void decode_flow(std::uint32_t word, std::uint32_t next, Instruction& instruction) {
    const auto branch = [&](bool is_call, std::uint64_t target) {
      instruction.flow = is_call ? Flow::call : Flow::jump;
      instruction.target = target;
    };
    if ((word & 0xfe0c) == 0x940c) {  // jmp, call
      const std::uint64_t high = extract_bits(word, 8, 4) << 1 | (word & 1);
      branch((word & 2) != 0, 2 * (high << 16 | next));
    } else if ((word & 0xe000) == 0xc000) {  // rjmp, rcall
      branch((word & 0x1000) != 0, instruction.end() + 2 * sign_extend(word, 12));
    } else if ((word & 0xf800) == 0xf000) {  // A branch on a flag.
      branch(false, instruction.end() + 2 * sign_extend(word >> 3, 7));
      instruction.conditional = true;
    } else if ((word & 0xfc00) == 0x1000 || (word & 0xfc08) == 0xfc00 ||
               (word & 0xfd00) == 0x9900) {  // These may skip the next instruction.
      branch(false, instruction.end() + get_instruction_size(next));
      instruction.conditional = true;
    } else if ((word & 0xfeef) == 0x9409) {  // ijmp, icall
      instruction.flow = (word & 0x100) != 0 ? Flow::call : Flow::jump;
    } else if ((word & 0xffef) == 0x9508) {  // ret, reti
      instruction.flow = Flow::leave;
      instruction.leaves_trap = (word & 0x10) != 0;
    }
  }

  void decode_stack_effect(std::uint32_t word, Instruction& instruction) {
    const unsigned any_register = extract_bits(word, 8, 4);
    const unsigned upper_register = 16 + extract_bits(word, 7, 4);
    const unsigned byte = extract_bits(word, 11, 8) << 4 | extract_bits(word, 3, 0);
    const unsigned port = extract_bits(word, 10, 9) << 4 | extract_bits(word, 3, 0);
    if ((word & 0xfc0f) == 0x900f) {  // push, pop
      instruction.pushed = (word & 0x200) != 0 ? 1 : -1;
      instruction.unwinds = instruction.pushed < 0;
    } else if ((word & 0xf000) == 0xb000 && port == kStackPointerPort) {
      (word & 0x800) != 0 ? write_stack_pointer(any_register, instruction)
                          : read_stack_pointer(any_register, instruction);
    } else if ((word & 0xfe00) == 0x9600 &&
               24 + 2 * extract_bits(word, 5, 4) == stack_copy_register_) {  // adiw, sbiw
      const unsigned amount = extract_bits(word, 7, 6) << 4 | extract_bits(word, 3, 0);
      subtracted_ += (word & 0x100) != 0 ? amount : -amount;
      has_high_byte_ = true;
    } else if (word >> 12 == 5 && upper_register == stack_copy_register_) {  // subi
      subtracted_ += byte;
    } else if (word >> 12 == 4 && upper_register == stack_copy_register_ + 1) {  // sbci
      subtracted_ += byte << 8;
      has_high_byte_ = true;
    } else if ((word & 0xfc00) == 0x0800 &&
               any_register == stack_copy_register_ + 1) {  // sbc, of zero.
      has_high_byte_ = true;
    } else if (word >> 12 == 0xe && upper_register / 2 == kX / 2) {  // ldi
      x_ = upper_register == kX ? byte : (x_ & 0xff) | byte << 8;
    }
  }

  void read_stack_pointer(unsigned destination, Instruction& instruction) {
    stack_copy_register_ = destination;
    subtracted_ = 0;
    has_high_byte_ = false;
    instruction.sets_frame = destination == kFramePointer;
    instruction.exposes_stack = true;
  }

  void write_stack_pointer(unsigned source, Instruction& instruction) {
    instruction.pushed =
        source == stack_copy_register_ ? sign_extend(subtracted_, has_high_byte_ ? 16 : 8) : 0;
    instruction.resets_stack = instruction.sets_frame = source == kFramePointer;
    instruction.switches_stack = after_load_;
    instruction.unwinds = instruction.pushed <= 0;
    stack_copy_register_ = kFramePointer;
    subtracted_ = 0;
    has_high_byte_ = false;
  }

  unsigned stack_copy_register_ = kFramePointer;  // The lower register of the stack pointer's copy,
  unsigned subtracted_ = 0;                       // and the amount subtracted from it since.
  bool has_high_byte_ = false;
  bool after_load_ = false;
  std::int64_t x_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> create_avr_decoder() {
  return std::make_unique<AvrDecoder>();
}

}  // namespace smartest
