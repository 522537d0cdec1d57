#include "binary/elf_file.h"

#include <gelf.h>

#include <algorithm>
#include <memory>

#include "support/error.h"

namespace smartest {

namespace {

using ElfHandle = std::unique_ptr<Elf, int (*)(Elf*)>;

ElfHandle open_elf(std::string& contents) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  return {elf_memory(contents.data(), contents.size()), elf_end};
}

}  // namespace

class ElfFile::Reader {
 public:
  Reader(ElfFile& file, const fs::path& path)
      : file_(file), path_(path), elf_(open_elf(file.contents_)) {}

  void read() {
    read_header();
    read_sections();
    if (!file_.relocatable) read_segments();
    for (std::size_t i = 0; i < headers_.size(); ++i) {
      if (headers_[i].sh_type == SHT_SYMTAB) file_.symbols = read_symbols(i);
      if (headers_[i].sh_type == SHT_DYNSYM) file_.dynamic_symbols = read_symbols(i);
    }
    for (std::size_t i = 0; i < headers_.size(); ++i) {
      if (headers_[i].sh_type == SHT_REL || headers_[i].sh_type == SHT_RELA) read_relocations(i);
      if (headers_[i].sh_type == SHT_GROUP) read_group(i);
    }
  }

 private:
  void require(bool is_valid) const {
    if (is_valid) return;
    throw Error("{} is truncated or damaged. Delete it and build it again.", path_.string());
  }

  Elf_Data* get_section_data(std::size_t index) const {
    return elf_getdata(elf_getscn(elf_.get(), index), nullptr);
  }

  std::size_t count_entries(std::size_t index, Elf_Type type) const {
    return headers_[index].sh_size / gelf_fsize(elf_.get(), type, 1, EV_CURRENT);
  }

  std::string_view read_string(std::size_t table, std::size_t offset) const {
    require(table < file_.sections.size() && offset <= file_.sections[table].bytes.size());
    const std::string_view rest = file_.sections[table].bytes.substr(offset);
    return rest.substr(0, rest.find('\0'));
  }

  void read_header() {
    GElf_Ehdr header;
    require(gelf_getehdr(elf_.get(), &header) != nullptr);
    file_.relocatable = header.e_type == ET_REL;
    file_.big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    file_.word_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    file_.machine = header.e_machine;
    file_.machine_flags = header.e_flags;
    file_.entry = header.e_entry;
  }

  void read_sections() {
    std::size_t count = 0;
    std::size_t names = 0;
    require(elf_getshdrnum(elf_.get(), &count) == 0 && count > 0);
    require(elf_getshdrstrndx(elf_.get(), &names) == 0);
    headers_.resize(count);
    file_.sections.resize(count);
    for (std::size_t i = 1; i < count; ++i) {
      require(gelf_getshdr(elf_getscn(elf_.get(), i), &headers_[i]) != nullptr);
      file_.sections[i] = convert_section(headers_[i]);
    }
    for (std::size_t i = 1; i < count; ++i) {
      file_.sections[i].name = read_string(names, headers_[i].sh_name);
    }
  }

  Section convert_section(const GElf_Shdr& header) const {
    Section section{.type = header.sh_type,
                    .link = header.sh_link,
                    .flags = header.sh_flags,
                    .address = file_.relocatable ? 0 : header.sh_addr,
                    .load_address = header.sh_addr,
                    .size = header.sh_size,
                    .alignment = header.sh_addralign,
                    .entry_size = header.sh_entsize};
    require(section.link < headers_.size());
    if (section.type == SHT_NOBITS) return section;
    const std::string_view contents = file_.contents_;
    require(header.sh_offset <= contents.size() &&
            header.sh_size <= contents.size() - header.sh_offset);
    section.bytes = contents.substr(header.sh_offset, header.sh_size);
    section.loaded = file_.relocatable && section.allocated();
    return section;
  }

  void read_segments() {
    std::size_t count = 0;
    require(elf_getphdrnum(elf_.get(), &count) == 0);
    for (std::size_t number = 0; number < count; ++number) {
      GElf_Phdr segment;
      require(gelf_getphdr(elf_.get(), static_cast<int>(number), &segment) != nullptr);
      file_.segment_flags[segment.p_type] |= segment.p_flags;
      if (segment.p_type != PT_LOAD) continue;
      for (std::size_t i = 0; i < headers_.size(); ++i) {
        Section& section = file_.sections[i];
        const std::uint64_t offset = headers_[i].sh_offset - segment.p_offset;
        if (!section.allocated() || section.bytes.empty() || offset >= segment.p_filesz) continue;
        section.loaded = true;
        section.load_address = segment.p_paddr + offset;
      }
    }
  }

  std::vector<Symbol> read_symbols(std::size_t table) const {
    Elf_Data* const data = get_section_data(table);
    Elf_Data* large_indices = nullptr;
    for (std::size_t i = 0; i < headers_.size(); ++i) {
      if (headers_[i].sh_type == SHT_SYMTAB_SHNDX && headers_[i].sh_link == table) {
        large_indices = get_section_data(i);
      }
    }
    std::vector<Symbol> symbols(count_entries(table, ELF_T_SYM));
    std::string_view source;
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      GElf_Sym raw;
      Elf32_Word large_index = 0;
      require(gelf_getsymshndx(data, large_indices, static_cast<int>(i), &raw, &large_index) !=
              nullptr);
      symbols[i] = convert_symbol(raw, large_index);
      symbols[i].name = read_string(headers_[table].sh_link, raw.st_name);
      if (symbols[i].type == STT_FILE) source = symbols[i].name;
      if (symbols[i].local()) symbols[i].file = source;
    }
    return symbols;
  }

  Symbol convert_symbol(const GElf_Sym& raw, std::uint32_t large_index) const {
    Symbol symbol{.address = raw.st_value,
                  .size = raw.st_size,
                  .section = raw.st_shndx < SHN_LORESERVE ? raw.st_shndx : large_index,
                  .type = static_cast<std::uint8_t>(GELF_ST_TYPE(raw.st_info)),
                  .binding = static_cast<std::uint8_t>(GELF_ST_BIND(raw.st_info)),
                  .other = raw.st_other,
                  .defined = raw.st_shndx != SHN_UNDEF,
                  .common = raw.st_shndx == SHN_COMMON};
    require(symbol.section < headers_.size());
    if (symbol.function()) symbol.address = file_.clear_mode_bit(symbol.address);
    return symbol;
  }

  Relocation read_relocation(Elf_Data* data, std::size_t index, bool has_addend) const {
    GElf_Rela raw{};
    if (has_addend) {
      require(gelf_getrela(data, static_cast<int>(index), &raw) != nullptr);
    } else {
      GElf_Rel plain;
      require(gelf_getrel(data, static_cast<int>(index), &plain) != nullptr);
      raw = {plain.r_offset, plain.r_info, 0};
    }
    return {raw.r_offset, static_cast<std::uint32_t>(GELF_R_TYPE(raw.r_info)),
            static_cast<std::uint32_t>(GELF_R_SYM(raw.r_info)),
            has_addend ? std::optional(raw.r_addend) : std::nullopt};
  }

  void read_relocations(std::size_t index) {
    const bool dynamic = file_.sections[index].allocated() && !file_.relocatable;
    require(headers_[index].sh_info < headers_.size());
    Section& target = file_.sections[dynamic ? 0 : headers_[index].sh_info];
    if (!dynamic && !target.allocated()) return;

    auto& list = dynamic ? file_.dynamic_relocations : target.relocations;
    const std::size_t symbol_count = (dynamic ? file_.dynamic_symbols : file_.symbols).size();
    const bool has_addend = headers_[index].sh_type == SHT_RELA;
    Elf_Data* const data = get_section_data(index);
    const std::size_t count = count_entries(index, has_addend ? ELF_T_RELA : ELF_T_REL);
    for (std::size_t i = 0; i < count; ++i) {
      Relocation relocation = read_relocation(data, i, has_addend);
      relocation.offset -= target.address;
      if (relocation.symbol < symbol_count) list.push_back(relocation);
    }
    std::ranges::stable_sort(list, {}, &Relocation::offset);
  }

  void read_group(std::size_t index) {
    const Section& group = file_.sections[index];
    require(headers_[index].sh_info < file_.symbols.size());
    const Symbol& signature = file_.symbols[headers_[index].sh_info];
    for (std::uint64_t offset = 4; offset < group.size; offset += 4) {
      const std::uint64_t member = file_.read_number(group, offset, 4);
      require(member < file_.sections.size());
      file_.sections[member].group =
          signature.name.empty() ? file_.sections[signature.section].name : signature.name;
    }
  }

  ElfFile& file_;
  const fs::path& path_;
  ElfHandle elf_;
  std::vector<GElf_Shdr> headers_;
};

ElfFile::ElfFile(const fs::path& path) : ElfFile(path, read_file(path)) {}

ElfFile::ElfFile(const fs::path& path, std::string contents) : contents_(std::move(contents)) {
  if (contents_.starts_with("BC\xc0\xde")) {
    bitcode = true;
    return;
  }
  if (!contents_.starts_with(ELFMAG)) {
    throw Error(
        "{} is not an ELF file. Smartest tunes ELF targets only; if it should be one, "
        "delete it and build it again.",
        path.string());
  }
  Reader(*this, path).read();
  bitcode = relocatable && std::ranges::any_of(symbols, [](const Symbol& symbol) {
              return symbol.name == "__gnu_lto_slim";
            });
}

bool ElfFile::Symbol::is_source_symbol() const {
  return type != STT_FILE && type != STT_SECTION && !name.empty() &&
         !(local() && (name.starts_with('$') || name.starts_with('.')));
}

std::uint64_t ElfFile::read_number(const Section& section, std::uint64_t offset,
                                   unsigned width) const {
  if (offset > section.bytes.size() || width > section.bytes.size() - offset) return 0;
  std::uint64_t number = 0;
  for (unsigned i = 0; i < width; ++i) {
    const char byte = section.bytes[offset + (big_endian ? i : width - 1 - i)];
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

std::uint64_t ElfFile::clear_mode_bit(std::uint64_t pointer) const {
  return machine == EM_ARM ? pointer & ~std::uint64_t{1} : pointer;
}

std::vector<std::pair<std::string, std::string>> read_archive_members(const fs::path& archive) {
  std::vector<std::pair<std::string, std::string>> members;
  std::string contents = read_file(archive);
  const ElfHandle archive_handle = open_elf(contents);
  if (elf_kind(archive_handle.get()) != ELF_K_AR) return members;
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
    const ElfHandle member(elf_begin(-1, command, archive_handle.get()), elf_end);
    const Elf_Arhdr* const header = elf_getarhdr(member.get());
    if (header == nullptr) break;
    members.emplace_back(header->ar_name,
                         contents.substr(elf_getbase(member.get()), header->ar_size));
    command = elf_next(member.get());
  }
  return members;
}

}  // namespace smartest
