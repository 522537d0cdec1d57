#include "overrun_detector.h"

#include <algorithm>
#include <cstdlib>

namespace smartest::emulator {

namespace {

std::uint8_t hash_function(const Image& image, const Image::Symbol* function) {
  return function == nullptr ? 0 : static_cast<std::uint8_t>(function - image.functions.data());
}

std::uint64_t get_section_bit(const Image& image, Address address) {
  return std::uint64_t{1} << (image.find_section(address) - image.sections.data()) % 64;
}

}  // namespace

OverrunDetector::OverrunDetector(const Image& image)
    : image_(&image), main_(image.find_function_address("main")) {}

const Image::Symbol* OverrunDetector::check_call(const Image::Symbol& function,
                                                 const Processor& processor) {
  ++call_counts_[hash_function(*image_, &function)];
  reached_main_ |= main_ == function.address;
  const bool copies = function.name == "memcpy" || function.name == "memmove";
  if (!copies && function.name != "memset") return nullptr;
  if (function.is_clone) return nullptr;  // It may have other parameters.
  const auto read_argument = [&](unsigned index) {
    return processor.read_cpu_register(processor.get_register_ids().arguments[index]);
  };
  for (unsigned index = 0; index < (copies ? 2 : 1); ++index) {
    const Address first = read_argument(index);
    const Image::Symbol* const variable = image_->find_variable(first);
    if (variable != nullptr && read_argument(2) > variable->end() - first &&
        !is_section_operation(first, 0)) {
      return variable;
    }
  }
  return nullptr;
}

const Image::Symbol* OverrunDetector::check_access(Address pc, Access access, Address address,
                                                   std::uint64_t now) {
  constexpr std::int64_t kMaxStride = 256;
  constexpr std::uint32_t kMinSteps = 2;
  Sweep& sweep = sweeps_[pc / 2 % sweeps_.size()];
  const auto time = static_cast<std::uint32_t>(now);
  if (sweep.pc == pc) {
    // Only the first access of a load or store multiple counts.
    if (time == sweep.last_time) return nullptr;
    const auto stride = static_cast<std::int32_t>(address - sweep.last);
    const bool is_step = stride != 0 && std::abs(std::int64_t{stride}) <= kMaxStride &&
                         (sweep.step_count == 0 || stride == sweep.stride);
    const std::uint8_t call_count = call_counts_[sweep.function_hash];
    const bool is_new_call = call_count != sweep.call_count;
    if (is_step && (sweep.is_exempt || sweep.variable->contains(address))) {
      sweep.max_interval = std::max(sweep.max_interval, time - sweep.last_time);
      sweep.spans_calls &= is_new_call;
      sweep.call_count = call_count;
      sweep.stride = stride;
      sweep.last = address;
      sweep.last_time = time;
      ++sweep.step_count;
      return nullptr;
    }
    // A new call, or a longer iteration, may have loaded a pointer to the adjacent variable.
    const bool is_same_loop = time - sweep.last_time <= sweep.max_interval &&
                              (!is_new_call || (sweep.spans_calls && access == Access::kWrite));
    if (is_step && sweep.step_count >= kMinSteps && is_same_loop) {
      if (is_overrun(sweep, access)) return sweep.variable;
      sweep.is_exempt = true;
      sweep.last = address;
      sweep.last_time = time;
      return nullptr;
    }
  }
  const Image::Symbol* const variable = image_->find_variable(address);
  if (variable == nullptr) {
    if (sweep.pc == pc) sweep = {};
    return nullptr;
  }
  if (!reached_main_ && access == Access::kWrite)
    initialised_sections_ |= get_section_bit(*image_, address);
  const std::uint8_t function_hash =
      sweep.pc == pc ? sweep.function_hash : hash_function(*image_, image_->find_function(pc));
  sweep = {.variable = variable,
           .pc = pc,
           .last = address,
           .last_time = time,
           .function_hash = function_hash,
           .call_count = call_counts_[function_hash]};
  return nullptr;
}

// For a sweep whose next access is outside its variable.
bool OverrunDetector::is_overrun(const Sweep& sweep, Access access) const {
  const Address first = sweep.last - sweep.step_count * sweep.stride;
  if (is_section_operation(first, std::abs(sweep.stride))) return false;
  const Image::Symbol* const function = image_->find_function(sweep.pc);
  const std::string_view name = function == nullptr ? std::string_view() : function->name;
  if (name == "memset" || name == "memcpy" || name == "memmove") return function->is_clone;
  if (access == Access::kWrite) return true;
  // The C library reads ahead by whole words.
  if (sweep.stride != 1) return !name.starts_with("str") && !name.starts_with("mem");
  // A loop over a table of strings continues after each terminator.
  const Image::Section& section = *image_->find_section(sweep.last);
  return section.writable || read_number(section.bytes, sweep.last - section.address, 1) != 0;
}

// Whether an operation that starts at `first` and spans several variables is intended to: start-up
// code, or a copy or checksum of a section. After main, an operation at the start of a section that
// start-up code has initialised is taken to be on its first variable.
bool OverrunDetector::is_section_operation(Address first, Address tolerance) const {
  const auto boundary =
      std::ranges::lower_bound(image_->boundaries, first - std::min(first, tolerance));
  if (boundary == image_->boundaries.end() || *boundary > first + tolerance)
    return main_ && !reached_main_;
  return !reached_main_ || (initialised_sections_ & get_section_bit(*image_, first)) == 0;
}

}  // namespace smartest::emulator
