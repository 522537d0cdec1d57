#include "image.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "binary/measure.h"
#include "rp2040.h"

namespace smartest::emulator {

namespace {

constexpr std::uint64_t kMaxLoadedBytes = 32 << 20;
constexpr std::uint64_t kAddressSpace = std::uint64_t{1} << 32;

template <typename Item>
const Item* find_span_at(const std::vector<Item>& items, Address address) {
  const auto after = std::ranges::upper_bound(items, address, {}, &Span::address);
  return after != items.begin() && after[-1].contains(address) ? &after[-1] : nullptr;
}

// Of two items at one address the larger comes last, where find_span_at() finds it.
template <typename Item>
void sort_spans(std::vector<Item>& items) {
  std::ranges::stable_sort(items, {},
                           [](const Span& span) { return std::pair(span.address, span.size); });
}

}  // namespace

std::uint32_t read_number(std::string_view bytes, std::size_t offset, unsigned size) {
  std::uint32_t number = 0;
  if (offset < bytes.size() && size <= bytes.size() - offset) {
    std::memcpy(&number, bytes.data() + offset, size);
  }
  return number;
}

Image::Image(const ElfFile& file) : thumb(file.machine == EM_ARM) {
  if ((!thumb && file.machine != EM_RISCV) || file.word_size != 4 || file.big_endian) {
    throw UnsupportedImage("it is not for a little-endian Cortex-M or 32-bit RISC-V");
  }
  read_sections(file);
  read_symbols(file);
  const auto entry = static_cast<Address>(file.entry);
  if (thumb) {
    read_arm_architecture(file);
    find_vector_table(entry);
    const bool has_boot2 = std::ranges::count(sections, ".boot2", &Section::name) > 0;
    if (strict_alignment && (has_boot2 || find_function_address("rom_func_lookup")))
      rom = rp2040::make_rom();
  } else {
    risc_v_isa = read_riscv_isa(file);
    start = entry;
  }
  map_memory(file);
}

void Image::read_sections(const ElfFile& file) {
  std::uint64_t loaded = 0;
  for (const ElfFile::Section& section : file.sections) {
    const bool overlays_next = (section.flags & SHF_TLS) != 0 && !section.loaded;
    if (!section.allocated() || section.size == 0 || overlays_next) continue;
    if (std::max(section.address, section.load_address) + section.size >= kAddressSpace) {
      throw UnsupportedImage("its section {} passes the end of the address space", section.name);
    }
    loaded += section.bytes.size();
    if (loaded > kMaxLoadedBytes)
      throw UnsupportedImage("it is larger than {} MiB", kMaxLoadedBytes >> 20);
    Section& copy = sections.emplace_back();
    copy.address = static_cast<Address>(section.address);
    copy.size = static_cast<std::uint32_t>(section.size);
    copy.name = section.name;
    copy.bytes = section.loaded ? section.bytes : "";
    copy.load_address = static_cast<Address>(section.load_address);
    copy.alignment = std::max(1U, static_cast<std::uint32_t>(section.alignment));
    copy.writable = section.writable() || !section.loaded || copy.load_address != copy.address;
    copy.may_execute = section.loaded && (section.executable() || !section.writable());
  }
  sort_spans(sections);
}

void Image::read_symbols(const ElfFile& file) {
  std::map<Address, bool> starts_data;
  for (const Section& section : sections) boundaries.push_back(section.address);
  for (const ElfFile::Symbol& symbol : file.symbols) {
    const auto address = static_cast<Address>(symbol.address);
    if (symbol.type == STT_NOTYPE && symbol.defined && symbol.is_source_symbol())
      boundaries.push_back(address);
    const Section* const section = find_section(address);
    if (section == nullptr || !file.sections[symbol.section].allocated()) continue;
    if (symbol.name.starts_with('$')) starts_data[address] = symbol.name.starts_with("$d");
    if (!symbol.is_source_symbol() || symbol.size == 0) continue;
    const auto size = std::min<std::uint64_t>(symbol.size, section->end() - address);
    Symbol copy{{address, static_cast<std::uint32_t>(size)}, fold_clones(symbol.name)};
    copy.is_clone = copy.name != symbol.name;
    if (symbol.type == STT_OBJECT) variables.push_back(copy);
    if (symbol.function() && !section->bytes.empty()) {
      functions.push_back(copy);
      sections[section - sections.data()].may_execute = true;
    }
  }
  std::ranges::sort(boundaries);
  sort_spans(functions);
  sort_spans(variables);
  for (auto mark = starts_data.begin(); mark != starts_data.end(); ++mark) {
    const Symbol* const function = find_function(mark->first);
    if (!mark->second || function == nullptr) continue;
    const auto next = std::next(mark);
    const Address end = next == starts_data.end() ? function->end() : next->first;
    literal_pools.push_back({mark->first, std::min(end, function->end()) - mark->first});
  }
}

void Image::read_arm_architecture(const ElfFile& file) {
  enum : unsigned { kV6M = 11, kV6SM = 12, kV8MBaseline = 16 };
  const ArmAttributes attributes = read_arm_attributes(file);
  if (attributes.excludes_m_profile()) {
    throw UnsupportedImage("it is for an Arm processor other than Cortex-M");
  }
  const unsigned version = attributes.architecture;
  armv8 = version >= kV8MBaseline;
  strict_alignment = version == kV6M || version == kV6SM || version == kV8MBaseline;
}

// A vector table begins with a stack pointer and the address of a Thumb function. It is aligned,
// and may follow a header or a second-stage boot loader. One whose reset vector is `entry` is
// preferred.
void Image::find_vector_table(Address entry) {
  constexpr Address kAlignment = 128;
  for (const Section& section : sections) {
    for (Address offset = 0; offset + 8 <= section.bytes.size();
         offset += kAlignment - (section.address + offset) % kAlignment) {
      const Address stack = read_number(section.bytes, offset, 4);
      const Address reset = read_number(section.bytes, offset + 4, 4);
      const Section* const code = find_section(reset);
      const Section* const below_stack = find_section(stack - 1);
      const Symbol* const function = find_function(reset);
      const Symbol* const variable = find_variable(section.address + offset);
      if (stack == 0 || stack % 4 != 0 || (below_stack != nullptr && !below_stack->writable) ||
          reset % 2 == 0 || code == nullptr || !code->may_execute ||
          (function != nullptr && function->address != reset - 1) ||
          (variable != nullptr && variable->address != section.address + offset) ||
          find_function(section.address + offset) != nullptr) {
        continue;
      }
      const bool names_entry = reset == (entry | 1);
      const bool near_beginning = offset <= 1024;
      if (names_entry || (!start && near_beginning)) start = section.load_address + offset;
      if (names_entry) return;
    }
  }
}

void Image::map_memory(const ElfFile& file) {
  const auto mark = [](Blocks& blocks, Address first, Address last) {
    for (Address block = first >> kBlockBits; block <= last >> kBlockBits; ++block) {
      blocks.set(block);
    }
  };
  Blocks devices;
  if (thumb) {  // The architecture fixes where peripherals are.
    mark(devices, 0x40000000, 0x5fffffff);
    mark(devices, 0xa0000000, 0xbfffffff);
    mark(devices, 0xe0000000, 0xffffffff);
    // The RP2040 and RP2350 have registers where ARMv7-M chips have external RAM.
    if (strict_alignment || armv8) {
      mark(devices, rp2040::kCoreNumber.address, rp2040::kCoreNumber.address);
      memory_exceptions_.push_back(rp2040::kCoreNumber);
    }
    memory_.set();
  }
  if (rom) {
    mark(devices, 0x14000000, 0x18000000);  // The flash controller.
    memory_exceptions_.insert(memory_exceptions_.end(), {rp2040::kDivider, rp2040::kUsbBuffers});
  }
  for (const Section& section : sections) {
    mark(section.writable ? ram_ : constants_, section.address, section.end() - 1);
    if (!section.bytes.empty()) {
      mark(memory_, section.load_address, section.load_address + section.size - 1);
    }
    if (devices[section.address >> kBlockBits]) memory_exceptions_.push_back(section);
  }
  // The heap and the stack lie between the variables and a symbol of the linker script.
  constexpr Address kMaxRamSize = 256 << 20;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (symbol.type != STT_NOTYPE || !symbol.defined || symbol.local()) continue;
    const std::string name = to_lower(symbol.name);
    if ((!name.contains("stack") && !name.contains("heap")) || name.contains("size") ||
        symbol.address <= 0xffff)
      continue;
    const auto last = static_cast<Address>(symbol.address - 1);
    mark(ram_, last, last);
    for (const Section& section : sections) {
      if (section.writable && last - section.address < kMaxRamSize) {
        mark(ram_, section.address, last);
      }
    }
  }
  memory_ = (memory_ | ram_ | constants_) & ~devices;
  // The LPC17xx has its GPIO ports where other chips have RAM, and its RAM where they have none.
  constexpr Span kLpcPorts{0x2009c000, 0x4000};
  if (thumb && is_ram(0x10000000) && find_section(0x20000000) == nullptr)
    register_exception_ = kLpcPorts;
}

const Image::Section* Image::find_section(Address address) const {
  return find_span_at(sections, address);
}

const Image::Symbol* Image::find_function(Address address) const {
  return find_span_at(functions, address);
}

const Image::Symbol* Image::find_variable(Address address) const {
  return find_span_at(variables, address);
}

const Image::Symbol* Image::find_unique_variable(std::string_view name) const {
  if (std::ranges::count(variables, name, &Symbol::name) != 1) return nullptr;
  return &*std::ranges::find(variables, name, &Symbol::name);
}

std::optional<Address> Image::find_function_address(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Symbol::name);
  return found == functions.end() ? std::nullopt : std::optional(found->address);
}

bool Image::is_instruction(Address address) const {
  return find_function(address) != nullptr && find_span_at(literal_pools, address) == nullptr;
}

}  // namespace smartest::emulator
