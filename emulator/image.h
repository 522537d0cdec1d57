#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "binary/decode_attributes.h"
#include "binary/elf_file.h"
#include "support/error.h"
#include "support/text.h"

namespace smartest::emulator {

using Address = std::uint32_t;

// The emulator cannot run this image, for a reason that depends on the image alone. The message
// follows "not run: ". Any other exception is a failure of the emulator or its host.
class UnsupportedImage : public Error {
 public:
  using Error::Error;
};

struct Span {
  Address address = 0;
  std::uint32_t size = 0;

  bool contains(Address location) const { return location - address < size; }
  Address end() const { return address + size; }
};

// Linked firmware, and the chip's address map as inferred from it.
class Image {
 public:
  struct Section : Span {
    std::string name;
    std::string bytes;  // Empty for .bss and other sections without contents.
    Address load_address = 0;
    std::uint32_t alignment = 1;
    bool writable = false;     // Or copied to RAM, as code may be.
    bool may_execute = false;  // Constants too: some delay routines are arrays of instructions.
  };

  struct Symbol : Span {
    std::string name;  // Clones folded.
    bool is_clone = false;
  };

  // Throws UnsupportedImage if the file is not firmware for a known processor.
  explicit Image(const ElfFile& file);

  const Section* find_section(Address address) const;
  const Symbol* find_function(Address address) const;
  const Symbol* find_variable(Address address) const;
  // Returns null unless exactly one variable has that name.
  const Symbol* find_unique_variable(std::string_view name) const;
  std::optional<Address> find_function_address(std::string_view name) const;

  // Whether the address is in a function, and not in one of its literal pools.
  bool is_instruction(Address address) const;
  bool is_ram(Address address) const { return ram_[address >> kBlockBits]; }
  bool is_constant(Address address) const {
    const Section* const section =
        constants_[address >> kBlockBits] ? find_section(address) : nullptr;
    return section != nullptr && !section->writable;
  }
  // Whether `value` is evidently a pointer. With flash at address 0, any small number could be.
  bool is_high_address(std::uint32_t value) const {
    return value > 0xffff && (is_ram(value) || find_section(value) != nullptr);
  }
  // Every address that is not memory is a peripheral register.
  bool is_memory(Address address) const {
    if (memory_[address >> kBlockBits]) return !register_exception_.contains(address);
    return std::ranges::any_of(memory_exceptions_,
                               [&](Span span) { return span.contains(address); });
  }

  bool thumb = false;             // Cortex-M, or else RISC-V.
  bool armv8 = false;             // ARMv8-M.
  bool strict_alignment = false;  // Unaligned accesses fault.
  RiscVIsa risc_v_isa;
  // The vector table of a Cortex-M, if there is one. The first instruction on RISC-V.
  std::optional<Address> start;
  std::vector<Section> sections;  // The lists are sorted by address.
  std::vector<Symbol> functions;
  std::vector<Symbol> variables;
  std::vector<Span> literal_pools;
  std::vector<Address> boundaries;  // The starts of sections, and the linker script's symbols.
  std::optional<Section> rom;       // For an RP2040.

 private:
  static constexpr unsigned kBlockBits = 20;
  using Blocks = std::bitset<std::size_t{1} << (32 - kBlockBits)>;

  void read_sections(const ElfFile& file);
  void read_symbols(const ElfFile& file);
  void read_arm_architecture(const ElfFile& file);
  void find_vector_table(Address entry);
  void map_memory(const ElfFile& file);

  Blocks ram_;
  Blocks constants_;
  Blocks memory_;
  Span register_exception_;
  std::vector<Span> memory_exceptions_;  // Within peripheral ranges.
};

// The little-endian number of `size` bytes at `offset`; 0 if that is out of bounds.
std::uint32_t read_number(std::string_view bytes, std::size_t offset, unsigned size);

// The same program, relocated `distance` bytes higher. The stack and the load image of .data move
// further, so that sizes and free space change too.
struct ShiftedImage {
  Image image;
  std::uint32_t distance = 0;
};
ShiftedImage shift(const Image& image, const ElfFile& file);

}  // namespace smartest::emulator
