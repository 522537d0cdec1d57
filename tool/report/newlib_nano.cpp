#include "report/newlib_nano.h"

#include <algorithm>
#include <format>

#include "binary/format_usage.h"
#include "report/wording.h"

namespace smartest {
namespace {

// libstdc++_nano is compiled with -fno-exceptions: it aborts where the full library would throw.
bool uses_exceptions(const BinaryImage& image) {
  return std::ranges::any_of(image.references, [&](const Reference& reference) {
    if (reference.symbol != "__cxa_throw" && reference.symbol != "__cxa_rethrow" &&
        reference.symbol != "__cxa_begin_catch") {
      return false;
    }
    const InputSection* const input = image.find_input_section(reference.source_address);
    return input == nullptr || !matches_any_glob({"*libstdc++.a(*", "*libsupc++.a(*"}, input->file);
  });
}

}  // namespace

NanoRequirements find_nano_requirements(const BinaryImage& image) {
  Arguments float_flags;
  Names unsupported, unresolved_callers;
  for (const auto& [family, formatter] : {std::pair(FormatFamily::printf, "_printf_float"),
                                          std::pair(FormatFamily::scanf, "_scanf_float")}) {
    const FormatUsage usage = analyze_format_usage(image, family);
    if (usage.may_use_float) float_flags.append_range(Arguments{"-u", formatter});
    unsupported.insert_range(usage.extended_conversions);
    unsupported.insert_range(usage.wide_functions);
    unresolved_callers.insert_range(usage.unresolved_callers);
  }

  std::vector<std::string> steps;
  if (!unsupported.empty()) {
    steps.push_back(std::format("replace {}, which newlib-nano does not support",
                                format_name_list(unsupported)));
  }
  if (!unresolved_callers.empty()) {
    steps.push_back(std::format(
        "check the format strings of {}, which could not be read, for what newlib-nano does not "
        "support: long long and C99 conversions (%lld, %zu, %hhd, %a) and positional arguments",
        format_name_list(unresolved_callers)));
  }
  if (uses_exceptions(image)) {
    steps.emplace_back("stop using C++ exceptions, which libstdc++_nano does not support");
  }
  NanoRequirements requirements{{"--specs=nano.specs"}, "compile and link with --specs=nano.specs"};
  requirements.link_flags.append_range(float_flags);
  if (!float_flags.empty()) requirements.remedy += ", and link with " + join(float_flags);
  if (!steps.empty()) {
    requirements.remedy = std::format("first {}; then {}", join(steps, "; "), requirements.remedy);
  }
  return requirements;
}

}  // namespace smartest
