// Relinks an image at another address. Any behaviour that then changes depends on the layout, and
// cannot be compared with another build. An unhandled relocation type makes the program crash, and
// such a run is ignored.
#include <algorithm>
#include <cstring>
#include <map>

#include "image.h"

namespace smartest::emulator {

namespace {

// Changes several hexadecimal and decimal digits of an address.
constexpr std::uint32_t kMinDistance = 0x350;
constexpr std::uint32_t kExtraDistance = 0x40;

class Relocator {
 public:
  Relocator(const Image& image, const ElfFile& file)
      : original_(image), file_(file), moved_(image) {
    std::uint32_t alignment = 16;
    for (const ElfFile::Section& section : file.sections) {
      if (!section.allocated()) continue;
      alignment = std::max(alignment, static_cast<Address>(std::min(section.alignment, 0x4000UL)));
    }
    for (const Image::Section& section : image.sections) {
      if (!section.writable && !image.is_ram(section.address)) end_of_flash_ = section.end();
    }
    distance_ = ((kMinDistance + alignment - 1) / alignment | 1) * alignment;
  }

  ShiftedImage shift() {
    for (const ElfFile::Section& section : file_.sections) {
      const Image::Section* const old =
          original_.find_section(static_cast<Address>(section.address));
      if (!section.loaded || old == nullptr || old->bytes != section.bytes) continue;
      bytes_ = &moved_.sections[old - original_.sections.data()].bytes;
      if (original_.thumb) {
        relocate_arm(section);
      } else {
        relocate_risc_v(section);
      }
    }
    if (original_.thumb) relocate_veneers();
    relocate_generated_tables();
    for (Image::Section& section : moved_.sections) {
      section.load_address += distance_ + (is_copied(section) ? kExtraDistance : 0);
      section.address += distance_;
      // The linker's hash of the image follows a header of 16 bytes.
      for (std::size_t i = 16; matches_glob("*build?id", section.name) && i < section.bytes.size();
           ++i) {
        section.bytes[i] = static_cast<char>(~section.bytes[i]);
      }
    }
    for (Span& span : moved_.functions) span.address += distance_;
    for (Span& span : moved_.variables) span.address += distance_;
    for (Span& span : moved_.literal_pools) span.address += distance_;
    moved_.start = original_.start.value_or(0) + distance_;
    return {moved_, distance_};
  }

 private:
  static bool is_copied(const Image::Section& section) {
    return !section.bytes.empty() && section.load_address != section.address;
  }

  std::uint32_t get_distance(const ElfFile::Symbol& symbol) const {
    const auto value = static_cast<Address>(symbol.address);
    if (!symbol.defined) return 0;
    if (symbol.section != 0 && (symbol.type != STT_NOTYPE || symbol.local())) return distance_;
    if (symbol.name == "__global_pointer$") return distance_;
    // The remaining symbols are linker-defined. A table may end where the load image of .data
    // begins.
    const std::string name(symbol.name);
    const bool ends_table =
        symbol.section != 0 && matches_any_glob({"*end*", "*start*", "*stop*"}, name) &&
        !matches_any_glob({"*data*", "*load*", "*flash*", "*image*", "*rom_*"}, name);
    if (value == end_of_flash_ && !ends_table) return distance_ + kExtraDistance;
    bool in_image = false;
    for (const Image::Section& section : original_.sections) {
      if (is_copied(section) && value - section.load_address <= section.size && !ends_table) {
        return distance_ + kExtraDistance;
      }
      in_image |= value - section.address <= section.size;
    }
    // With flash at address 0, an absolute symbol is more often a size than an address.
    if (in_image) return symbol.section != 0 || value > 0xffff ? distance_ : 0;
    return original_.is_ram(value - 1) ? distance_ + kExtraDistance : 0;
  }

  std::uint32_t read_word(std::size_t offset, unsigned size = 4) const {
    return read_number(*bytes_, offset, size);
  }

  void write_bits(std::size_t offset, std::uint32_t mask, std::uint32_t bits, unsigned size = 4) {
    if (offset > bytes_->size() || size > bytes_->size() - offset) return;
    const std::uint32_t word = (read_word(offset, size) & ~mask) | (bits & mask);
    std::memcpy(bytes_->data() + offset, &word, size);
  }

  // The 16 bits that a Thumb MOVW or MOVT holds.
  std::uint32_t read_move_immediate(std::size_t offset) const {
    const std::uint32_t word = read_word(offset);
    return (word & 0xf) << 12 | (word & 0x400) << 1 | (word >> 20 & 0x700) | (word >> 16 & 0xff);
  }

  void write_move_immediate(std::size_t offset, std::uint32_t half) {
    write_bits(
        offset, 0x70ff040f,
        (half >> 12 & 0xf) | (half >> 1 & 0x400) | (half & 0x700) << 20 | (half & 0xff) << 16);
  }

  void relocate_arm(const ElfFile::Section& section) {
    std::map<std::uint32_t, std::uint32_t> low_halves;  // By register, for the MOVT that follows.
    for (const ElfFile::Relocation& relocation : section.relocations) {
      const std::size_t offset = relocation.offset;
      const std::uint32_t distance = get_distance(file_.symbols[relocation.symbol]);
      const std::uint32_t destination = read_word(offset) >> 24 & 0xf;
      if (relocation.type == R_ARM_ABS32 || relocation.type == R_ARM_TARGET1) {
        write_bits(offset, ~0U, read_word(offset) + distance);
      } else if (relocation.type == R_ARM_THM_MOVW_ABS_NC) {
        low_halves[destination] = read_move_immediate(offset);
        write_move_immediate(offset, read_move_immediate(offset) + distance);
      } else if (relocation.type == R_ARM_THM_MOVT_ABS) {
        write_move_immediate(
            offset, read_move_immediate(offset) + ((low_halves[destination] + distance) >> 16));
      }
    }
  }

  // The linker's long branches have no relocations. GNU ld's end in the address, and lld's
  // begin with a MOVW and a MOVT.
  void relocate_veneers() {
    for (const ElfFile::Symbol& symbol : file_.symbols) {
      const auto address = static_cast<Address>(symbol.address);
      const Image::Section* const section = original_.find_section(address);
      if (section == nullptr || !symbol.function()) continue;
      bytes_ = &moved_.sections[section - original_.sections.data()].bytes;
      const std::size_t offset = address - section->address;
      if (symbol.name.ends_with("_veneer")) {
        const std::size_t last = offset + symbol.size - 4;
        if (original_.find_function(read_word(last)) != nullptr)
          write_bits(last, ~0U, read_word(last) + distance_);
      } else if (symbol.name.starts_with("__Thumbv7ABSLongThunk_")) {
        const std::uint32_t target =
            (read_move_immediate(offset + 4) << 16 | read_move_immediate(offset)) + distance_;
        write_move_immediate(offset, target);
        write_move_immediate(offset + 4, target >> 16);
      }
    }
  }

  // A table made from an earlier link, as Zephyr's of interrupt handlers, holds plain numbers.
  void relocate_generated_tables() {
    const auto starts = [](const Image::Symbol* symbol, Address address) {
      return symbol != nullptr && symbol->address == address;
    };
    for (const Image::Symbol& table : original_.variables) {
      const Image::Section& section = *original_.find_section(table.address);
      bytes_ = &moved_.sections[&section - original_.sections.data()].bytes;
      const bool holds_handlers = table.name.contains("isr") || table.name.contains("irq");
      const std::size_t end = std::min<std::size_t>(table.end() - section.address, bytes_->size());
      for (std::size_t offset = table.address - section.address; offset + 4 <= end; offset += 4) {
        const Address word = read_number(section.bytes, offset, 4);
        if (word != read_word(offset) || word == 0 || (word <= 0xffff && !holds_handlers)) continue;
        if (starts(original_.find_function(word), word & ~1U) ||
            starts(original_.find_variable(word), word)) {
          write_bits(offset, ~0U, word + distance_);
        }
      }
    }
  }

  void relocate_risc_v(const ElfFile::Section& section) {
    // Relocation types that relaxation produces. Newer versions of elf.h lack them.
    enum : std::uint32_t { kCompressedLui = 46, kGlobalLoad = 47, kGlobalStore = 48 };
    const auto get_target = [&](const ElfFile::Relocation& relocation) {
      const ElfFile::Symbol& symbol = file_.symbols[relocation.symbol];
      return static_cast<Address>(symbol.address + relocation.addend.value_or(0)) +
             get_distance(symbol);
    };
    const auto put_low = [&](std::size_t offset, bool is_store, std::uint32_t value) {
      write_bits(offset, is_store ? 0xfe000f80 : 0xfff00000,
                 is_store ? (value >> 5) << 25 | (value & 31) << 7 : value << 20);
    };
    std::map<std::uint64_t, std::uint32_t> offsets;  // The offset of each AUIPC, by its address.
    for (const ElfFile::Relocation& relocation : section.relocations) {
      if (relocation.type != R_RISCV_PCREL_HI20) continue;
      const std::uint64_t address = section.address + relocation.offset;
      offsets[address] = get_target(relocation) - static_cast<Address>(address) - distance_;
      write_bits(relocation.offset, 0xfffff000, offsets[address] + 0x800);
    }
    for (const ElfFile::Relocation& relocation : section.relocations) {
      const std::size_t offset = relocation.offset;
      const std::uint32_t type = relocation.type;
      const Address target = get_target(relocation);
      const bool from_zero = (read_word(offset) >> 15 & 31) == 0;
      if (type == R_RISCV_32) {
        write_bits(offset, ~0U, read_word(offset) + get_distance(file_.symbols[relocation.symbol]));
      } else if (type == R_RISCV_HI20) {
        write_bits(offset, 0xfffff000, target + 0x800);
      } else if (type == kCompressedLui) {
        write_bits(offset, 0x7c, (target + 0x800) >> 10, 2);
      } else if (type == R_RISCV_LO12_I || type == R_RISCV_LO12_S) {
        put_low(offset, type == R_RISCV_LO12_S, target);
      } else if ((type == kGlobalLoad || type == kGlobalStore) && from_zero) {
        put_low(offset, type == kGlobalStore, target);
      } else if (type == R_RISCV_PCREL_LO12_I || type == R_RISCV_PCREL_LO12_S) {
        const auto high = offsets.find(file_.symbols[relocation.symbol].address);
        if (high != offsets.end()) put_low(offset, type == R_RISCV_PCREL_LO12_S, high->second);
      }
    }
  }

  const Image& original_;
  const ElfFile& file_;
  Image moved_;
  std::uint32_t distance_ = 0;
  std::optional<Address> end_of_flash_;  // Without the initial values.
  std::string* bytes_ = nullptr;         // Of the section being relocated.
};

}  // namespace

ShiftedImage shift(const Image& image, const ElfFile& file) {
  return Relocator(image, file).shift();
}

}  // namespace smartest::emulator
