#pragma once

#include <elf.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace smartest {

// An ELF file of any class and machine, read whole into plain values. Every index in it is valid.
class ElfFile {
 public:
  struct Relocation {
    std::uint64_t offset = 0;  // From the start of its section, in an image too.
    std::uint32_t type = 0;
    std::uint32_t symbol = 0;
    std::optional<std::int64_t> addend;  // No value where the bytes themselves hold it.
  };

  struct Section {
    std::string_view name;
    std::string_view bytes;
    std::string_view group;  // The signature of its COMDAT group.
    std::uint32_t type = 0;
    std::uint32_t link = 0;
    std::uint64_t flags = 0;
    std::uint64_t address = 0;
    std::uint64_t load_address = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 0;
    std::uint64_t entry_size = 0;
    bool loaded = false;                  // Its bytes are part of the program's image.
    std::vector<Relocation> relocations;  // By offset; of allocated sections only.

    bool allocated() const { return (flags & SHF_ALLOC) != 0; }
    bool executable() const { return (flags & SHF_EXECINSTR) != 0; }
    bool writable() const { return (flags & SHF_WRITE) != 0; }
    bool contains(std::uint64_t location) const { return location - address < size; }
  };

  struct Symbol {
    std::string_view name;
    std::string_view file;      // The source of a local symbol.
    std::uint64_t address = 0;  // Without the Thumb bit. In an object, an offset in the section.
    std::uint64_t size = 0;
    std::uint32_t section = 0;  // 0 if it is undefined, absolute or common.
    std::uint8_t type = 0;
    std::uint8_t binding = 0;
    std::uint8_t other = 0;
    bool defined = false;
    bool common = false;

    bool local() const { return binding == STB_LOCAL; }
    bool weak() const { return binding == STB_WEAK; }
    bool function() const { return type == STT_FUNC || type == STT_GNU_IFUNC; }
    // Not a file, a section, a compiler's label or a marker of the instruction set.
    bool is_source_symbol() const;
  };

  explicit ElfFile(const fs::path& path);               // Throws on a truncated or foreign file.
  ElfFile(const fs::path& path, std::string contents);  // `path` is for messages.
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  // The unsigned number of `width` bytes at an offset of a section; 0 beyond its bytes.
  std::uint64_t read_number(const Section& section, std::uint64_t offset, unsigned width) const;
  // A pointer to code as an address.
  std::uint64_t clear_mode_bit(std::uint64_t pointer) const;

  bool bitcode = false;  // An LTO object with no machine code.
  bool relocatable = false;
  bool big_endian = false;
  unsigned word_size = 0;
  unsigned machine = 0;
  std::uint32_t machine_flags = 0;
  std::uint64_t entry = 0;
  std::map<std::uint32_t, std::uint32_t> segment_flags;  // By type, such as PT_GNU_STACK.
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  std::vector<Symbol> dynamic_symbols;
  std::vector<Relocation> dynamic_relocations;  // Their offsets are addresses.

 private:
  class Reader;
  std::string contents_;
};

// The name and contents of each member of an archive, in their order.
std::vector<std::pair<std::string, std::string>> read_archive_members(const fs::path& archive);

}  // namespace smartest
