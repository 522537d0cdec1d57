#include "binary/decode_attributes.h"

#include <algorithm>

#include "support/text.h"

namespace smartest {
namespace {

constexpr std::string_view kDigits = "0123456789";

// "zve32x1p0" becomes "zve32x".
std::string_view remove_extension_version(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_last_not_of(kDigits) + 1);
  const bool has_minor_version = stem.size() < name.size() && stem.size() > 2 &&
                                 stem.ends_with('p') && kDigits.contains(stem[stem.size() - 2]);
  return has_minor_version ? stem.substr(0, stem.find_last_not_of(kDigits, stem.size() - 2) + 1)
                           : stem;
}

// `text` is an ISA string, such as "rv32i2p1_m2p0_zcb1p0" or "rv32imac".
void add_isa_extensions(std::string_view text, RiscVIsa& isa) {
  text.remove_prefix(std::min(text.find_first_not_of(kDigits, 2), text.size()));
  for (const std::string& part : split(text, "_")) {
    const std::size_t long_name = std::min(part.find_first_of("zsx"), part.size());
    for (std::size_t i = 0; i < long_name; ++i) {
      const bool is_version =
          kDigits.contains(part[i]) || (part[i] == 'p' && i > 0 && kDigits.contains(part[i - 1]));
      if (!is_version) isa.extensions.emplace(1, part[i]);
    }
    if (long_name < part.size()) {
      isa.extensions.emplace(remove_extension_version(std::string_view(part).substr(long_name)));
    }
  }
}

}  // namespace

ArmAttributes read_arm_attributes(const ElfFile& file) {
  enum : unsigned { kRawName = 4, kName = 5, kArchitecture = 6, kProfile = 7, kCompatibility = 32 };
  constexpr std::string_view kFileSubsection{"aeabi\0\1", 7};
  ArmAttributes attributes;
  const auto section =
      std::ranges::find(file.sections, std::uint32_t{SHT_ARM_ATTRIBUTES}, &ElfFile::Section::type);
  if (section == file.sections.end()) return attributes;
  std::size_t offset = section->bytes.find(kFileSubsection);
  if (offset == std::string_view::npos) return attributes;
  offset += kFileSubsection.size();
  const std::string_view bytes =
      section->bytes.substr(0, offset - 1 + file.read_number(*section, offset, 4));
  offset += 4;
  const auto read_uleb128 = [&] {
    unsigned number = 0;
    for (unsigned shift = 0; offset < bytes.size() && shift < 32; shift += 7) {
      number |= (bytes[offset] & 0x7fU) << shift;
      if ((bytes[offset++] & 0x80) == 0) break;
    }
    return number;
  };
  while (offset < bytes.size()) {
    const unsigned tag = read_uleb128();
    const bool is_text = tag == kRawName || tag == kName || (tag > kCompatibility && tag % 2 == 1);
    const unsigned value = is_text ? 0 : read_uleb128();
    if (tag == kArchitecture) attributes.architecture = value;
    if (tag == kProfile) attributes.profile = value;
    if (is_text || tag == kCompatibility) {
      offset = std::min(bytes.find('\0', offset), bytes.size()) + 1;
    }
  }
  return attributes;
}

RiscVIsa read_riscv_isa(const ElfFile& file) {
  RiscVIsa isa{.word_size = file.word_size};
  for (const ElfFile::Section& section : file.sections) {
    if (section.type != SHT_RISCV_ATTRIBUTES) continue;
    const std::size_t tag = section.bytes.find("\5rv");  // Tag_RISCV_arch and its string.
    if (tag == std::string_view::npos) continue;
    const std::string_view rest = section.bytes.substr(tag + 1);
    add_isa_extensions(rest.substr(0, rest.find('\0')), isa);
  }
  std::set<std::string_view> mapping_symbols;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (symbol.name.starts_with("$xrv") && mapping_symbols.insert(symbol.name).second) {
      add_isa_extensions(symbol.name.substr(2, symbol.name.find('.') - 2), isa);
    }
  }
  const auto imply = [&](bool condition, std::initializer_list<std::string> names) {
    if (condition) isa.extensions.insert(names);
  };
  imply(isa.has_extension("g"), {"f", "d"});
  imply(isa.has_extension("zce"), {"zcb", "zcmp", "zcmt"});
  imply(isa.has_extension("xw"), {"xwchc"});  // As WCH's own GCC names it.
  imply((isa.has_extension("c") || isa.has_extension("zce")) && isa.has_extension("f"), {"zcf"});
  imply(isa.has_extension("c") && isa.has_extension("d"), {"zcd"});
  // The flags do not tell C from Zca, so they imply nothing about compressed encodings.
  const std::uint32_t float_abi = file.machine_flags & EF_RISCV_FLOAT_ABI;
  imply(float_abi >= EF_RISCV_FLOAT_ABI_SINGLE, {"f"});
  imply(float_abi >= EF_RISCV_FLOAT_ABI_DOUBLE, {"d"});
  imply((file.machine_flags & EF_RISCV_RVE) != 0, {"e"});
  return isa;
}

}  // namespace smartest
