#include "alignment_check.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "compare.h"

namespace smartest::emulator {

namespace {

constexpr std::uint32_t kWordSize = 4;

// The largest power of two that divides `number`, up to a word.
std::uint32_t get_alignment(std::uint32_t number) {
  return 1U << std::countr_zero(number | kWordSize);
}

bool is_constant_string(const Image::Section& section, const Image::Symbol& variable) {
  if (section.writable) return false;
  const std::string_view bytes =
      std::string_view(section.bytes).substr(variable.address - section.address, variable.size);
  const auto is_text = [](char byte) {
    return (byte >= ' ' && byte <= '~') || (byte >= '\a' && byte <= '\r');
  };
  return bytes.ends_with('\0') && std::ranges::all_of(bytes.substr(0, bytes.size() - 1), is_text);
}

// Whether the compiler evidently does not align byte arrays: no padding precedes `variable`, and
// another array of whole words in its section is unaligned.
bool is_aligned_by_accident(const Image& image, const Image::Section& section,
                            const Image::Symbol& variable) {
  const bool follows_padding =
      variable.address != section.address && image.find_variable(variable.address - 1) == nullptr;
  return !follows_padding && std::ranges::any_of(image.variables, [&](const Image::Symbol& other) {
    return section.contains(other.address) && other.size % kWordSize == 0 &&
           get_alignment(other.address) < get_alignment(variable.address);
  });
}

// The alignment of `variable` that a peripheral may rely on. A transfer of the whole variable
// cannot use units that do not divide its size.
std::uint32_t get_required_alignment(const Image& image, const Image::Symbol& variable) {
  const Image::Section& section = *image.find_section(variable.address);
  if (is_constant_string(section, variable) || is_aligned_by_accident(image, section, variable))
    return 1;
  return get_alignment(variable.address | variable.size | section.alignment);
}

}  // namespace

void AlignmentCheck::add_scenario(const Scenario& scenario, const Trace& expected,
                                  const Trace& actual, std::size_t match_count) {
  for (std::size_t i = 0; i < match_count; ++i) {
    const Event& a = expected.events[i];
    const Event& b = actual.events[i];
    if (a.kind != Event::Kind::kWrite || a.size != kWordSize) continue;
    if (!baseline_.is_high_address(a.value) && !std::ranges::binary_search(scenario.pointers, i))
      continue;
    const Image::Symbol* const variable = baseline_.find_variable(a.value);
    if (variable == nullptr) continue;
    // The low bits of a pointer into the first word may be flags.
    if (a.value == variable->address || a.value - variable->address >= kWordSize)
      pointer_bits_[a.address] |= a.value;
    const Image::Symbol* const moved = candidate_.find_variable(b.value);
    if (moved != nullptr && moved->name == variable->name &&
        b.value - moved->address == a.value - variable->address &&
        get_alignment(moved->address) < get_alignment(variable->address)) {
      moved_pointers_.try_emplace({a.address, a.value}, a, b);
    }
  }
}

std::optional<EmulationResult> AlignmentCheck::find_mismatch() const {
  for (const auto& [a, b] : moved_pointers_ | std::views::values) {
    const Image::Symbol& variable = *baseline_.find_variable(a.value);
    const auto bits = pointer_bits_.find(a.address);
    // A register that the baseline gives unaligned pointers accepts them.
    const std::uint32_t required = get_alignment(get_required_alignment(baseline_, variable) |
                                                 (bits == pointer_bits_.end() ? 0 : bits->second));
    if (candidate_.find_variable(b.value)->address % required == 0) continue;
    EmulationResult result{.mismatch = std::format(
                               "{} is no longer aligned to a {}, and {} writes its address to a "
                               "register",
                               demangle(variable.name), required == kWordSize ? "word" : "halfword",
                               describe_location(baseline_, a.pc)),
                           .kind = "alignment",
                           .symbols = {variable.name}};
    add_involved_function(result, baseline_, a.pc);
    return result;
  }
  return std::nullopt;
}

}  // namespace smartest::emulator
