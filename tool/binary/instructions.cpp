#include "binary/instructions.h"

#include <algorithm>

#include "binary/decoder.h"

namespace smartest {
namespace {

std::unique_ptr<Decoder> create_decoder(const ElfFile& file) {
  switch (file.machine) {
    case EM_386:
      return create_x86_decoder(4);
    case EM_X86_64:
      return create_x86_decoder(8);
    case EM_ARM:
      return create_arm_decoder(file);
    case EM_AARCH64:
      return create_aarch64_decoder();
    case EM_RISCV:
      return create_riscv_decoder(file);
    case EM_AVR:
      return create_avr_decoder();
    default:
      return nullptr;
  }
}

// With -fno-plt, x86 calls a known function through its slot in the GOT.
bool refers_to_got_slot(const ElfFile& file, const ElfFile::Relocation& relocation) {
  if (file.machine == EM_386) return relocation.type == R_386_GOT32X;
  return file.machine == EM_X86_64 &&
         (relocation.type == R_X86_64_GOTPCRELX || relocation.type == R_X86_64_GOTPCREL);
}

}  // namespace

Disassembler::Disassembler(const ElfFile& file) : file_(file), decoder_(create_decoder(file)) {
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (!symbol.local() || symbol.name.size() < 2 || symbol.name[0] != '$') continue;
    const std::uint64_t base = file.relocatable ? 0 : file.sections[symbol.section].address;
    char& letter = mapping_[{symbol.section, symbol.address - base}];
    if (letter == 0 || letter == 'd') letter = symbol.name[1];  // Empty data may precede code.
  }
}

Disassembler::~Disassembler() = default;

std::vector<Instruction> Disassembler::decode(std::uint32_t section, std::uint64_t begin,
                                              std::uint64_t end) const {
  std::vector<Instruction> instructions;
  if (!decoder_) return instructions;
  const ElfFile::Section& code = file_.sections[section];
  const std::uint64_t limit = std::min<std::uint64_t>(end - code.address, code.bytes.size());
  decoder_->start_function();
  for (std::uint64_t offset = begin - code.address; offset < limit;) {
    const auto next = mapping_.upper_bound({section, offset});
    const bool mapped = next != mapping_.begin() && std::prev(next)->first.first == section;
    const char mapping = mapped ? std::prev(next)->second : '\0';
    if (mapping == 'd') {
      offset = next != mapping_.end() && next->first.first == section ? next->first.second : limit;
      continue;
    }
    Instruction& instruction = instructions.emplace_back();
    instruction.address = code.address + offset;
    decoder_->decode(code.bytes.substr(offset), mapping, instruction);
    instruction.bytes = code.bytes.substr(offset, instruction.size);
    resolve_target(instruction, code);
    offset += instruction.size;
  }
  return instructions;
}

std::int64_t Disassembler::get_return_address_size() const {
  constexpr unsigned kCoreMask = 0x7f;
  if (file_.machine == EM_X86_64) return 8;
  if (file_.machine == EM_386) return 4;
  if (file_.machine != EM_AVR) return 0;
  const unsigned core = file_.machine_flags & kCoreMask;
  const bool has_22_bit_counter = core == 6 || core == 106 || core == 107;
  return has_22_bit_counter ? 3 : 2;
}

std::uint64_t Disassembler::get_symbol_address(const ElfFile::Symbol& symbol) const {
  return symbol.address + (file_.relocatable ? file_.sections[symbol.section].address : 0);
}

void Disassembler::resolve_target(Instruction& instruction, const ElfFile::Section& section) const {
  if (!instruction.is_branch() && !instruction.takes_address) return;
  const std::uint64_t offset = instruction.address - section.address;
  const std::uint64_t end = offset + instruction.size;
  auto found =
      std::ranges::lower_bound(section.relocations, offset, {}, &ElfFile::Relocation::offset);
  while (found != section.relocations.end() && (found->type == 0 || found->symbol == 0)) {
    if (found++->offset >= end) return;
  }
  if (found == section.relocations.end() || found->offset >= end) return;
  instruction.relocated = true;
  if (!instruction.is_branch() || (!instruction.target && !refers_to_got_slot(file_, *found)))
    return;

  const ElfFile::Symbol& symbol = file_.symbols[found->symbol];
  std::int64_t addend = found->addend.value_or(0);
  if (file_.machine == EM_X86_64) addend += static_cast<std::int64_t>(end - found->offset);
  if (!found->addend && file_.relocatable && instruction.target) {
    addend = static_cast<std::int64_t>(*instruction.target - section.address - found->offset);
  }
  if (symbol.is_source_symbol()) {
    instruction.symbol = symbol.name.substr(0, symbol.name.find('@'));
    instruction.target.reset();
    if (symbol.section != 0) instruction.target = get_symbol_address(symbol) + addend;
    decoder_->expand_helper(instruction, addend);
  } else if (file_.relocatable || file_.machine == EM_AVR) {  // A small AVR's branches wrap around.
    instruction.target = get_symbol_address(symbol) + addend;
  }
}

}  // namespace smartest
