#include "config/lowering.h"

#include <format>

namespace smartest {
namespace {

constexpr std::string_view kFunctionPrefix = "-DSMARTEST_FUNCTION_";
constexpr std::string_view kInliningPrefix = "-DSMARTEST_INLINE_";
constexpr std::string_view kUndefinedFlag = "-Wl,--undefined=";
constexpr std::string_view kAlwaysInline = "always_inline";

std::string format_function_directive(const std::string& symbol, const Arguments& flags) {
  std::vector<std::string> options;
  for (const std::string& flag : flags) options.push_back(flag.substr(2));  // Without "-f".
  return std::format("{}{}={}", kFunctionPrefix, symbol, join(options, ","));
}

}  // namespace

Arguments lower_assignment(const OptionAssignment& assignment) {
  const std::string& symbol = assignment.region.symbol;
  if (const auto* inlining = std::get_if<Inlining>(&assignment.value)) {
    return {std::format("{}{}={}", kInliningPrefix, symbol,
                        *inlining == Inlining::kAlways ? kAlwaysInline : "noinline")};
  }
  if (const auto* sequence = std::get_if<PassSequence>(&assignment.value))
    return {format_pass_sequence_flag(sequence->passes)};
  if (const auto* kept = std::get_if<KeptSymbol>(&assignment.value))
    return {std::format("{}{}", kUndefinedFlag, kept->name)};
  const auto& flags = std::get<Arguments>(assignment.value);
  return symbol.empty() ? flags : Arguments{format_function_directive(symbol, flags)};
}

FlagOverlay lower_config(const TuningConfig& config) {
  FlagOverlay overlay;
  for (const OptionAssignment& assignment : config) {
    Arguments& flags =
        assignment.region.is_image() ? overlay.link : overlay.flags[assignment.get_unit()];
    // In Clang an -O level cancels some of the flags before it.
    flags.insert_range(assignment.option == kLevelOption ? flags.begin() : flags.end(),
                       lower_assignment(assignment));
  }
  return overlay;
}

std::optional<OptionAssignment> parse_lowered_flag(const TranslationUnit* unit,
                                                   const std::string& flag) {
  const std::size_t equals = flag.find('=');
  if (equals == std::string::npos) return std::nullopt;
  const std::string value = flag.substr(equals + 1);
  if (unit == nullptr)
    return flag.starts_with(kUndefinedFlag) ? std::optional(assign_kept_symbol(value))
                                            : std::nullopt;
  const auto get_function = [&](std::string_view prefix) {
    return FunctionId{unit, flag.substr(prefix.size(), equals - prefix.size())};
  };
  if (flag.starts_with(kInliningPrefix)) {
    return assign_inlining(get_function(kInliningPrefix),
                           value == kAlwaysInline ? Inlining::kAlways : Inlining::kNever);
  }
  if (flag.starts_with(kFunctionPrefix)) {
    Arguments flags;
    for (const std::string& option : split(value, ",")) flags.push_back("-f" + option);
    return assign_function_options(get_function(kFunctionPrefix), std::move(flags));
  }
  if (flag.starts_with(format_pass_sequence_flag({})))
    return assign_pass_sequence(*unit, {split(value, ",")});
  return std::nullopt;
}

}  // namespace smartest
