#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "binary/decode_encodings.h"
#include "binary/instructions.h"

namespace smartest {

// One instruction set. A decoder reads a function linearly and tracks the constants in registers,
// since large frame sizes and peripheral addresses are built from those.
class Decoder {
 public:
  virtual ~Decoder() = default;

  virtual void start_function() {}
  // Fills in `instruction`, whose address is set. `bytes` extend from there to the end of the
  // section; `mapping` is the letter of the last mapping symbol, or 0. The size is never left 0.
  virtual void decode(std::string_view bytes, char mapping, Instruction& instruction) = 0;
  // Once a branch has its symbol: replaces the effects of a call to the compiler's shared
  // prologues, epilogues and switch helpers with those of the equivalent inline code.
  virtual void expand_helper(Instruction& /*instruction*/, std::int64_t /*addend*/) {}
};

std::unique_ptr<Decoder> create_x86_decoder(unsigned word_size);
std::unique_ptr<Decoder> create_arm_decoder(const ElfFile& file);
std::unique_ptr<Decoder> create_aarch64_decoder();
std::unique_ptr<Decoder> create_riscv_decoder(const ElfFile& file);
std::unique_ptr<Decoder> create_avr_decoder();

// Fills in an instruction for which classify_thumb() returned `group`.
void decode_thumb_extension(std::uint32_t encoding, ThumbGroup group, Instruction& instruction);

// The little-endian number of `width` bytes at an offset; bytes beyond the end count as 0.
inline std::uint32_t read_little_endian(std::string_view bytes, std::size_t offset,
                                        unsigned width) {
  std::uint32_t number = 0;
  for (unsigned i = 0; i < width && offset + i < bytes.size(); ++i) {
    number |= std::uint32_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
  }
  return number;
}

}  // namespace smartest
