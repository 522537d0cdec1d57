#include "validate/violation.h"

#include <algorithm>
#include <format>
#include <utility>

namespace smartest {
namespace {

struct CheckDescription {
  std::string_view name;
  std::string_view remedy;
};

// A switch, so that the compiler reports a kind that has no description.
CheckDescription describe_check(Violation::Kind kind) {
  constexpr std::string_view kKeepSection =
      "Mark it __attribute__((used)), and put KEEP around its section in the linker script.";
  constexpr std::string_view kMatchSplitSections =
      "Have the linker script match split sections too, as in *(.data .data.*).";
  constexpr std::string_view kNoInline = "Mark the function __attribute__((noinline)).";
  constexpr std::string_view kSeparateFile =
      "Move that function to a file of its own, so that the other functions can have the flags.";
  using enum Violation::Kind;
  // clang-format off
  switch (kind) {
    case lost_object: return {"lost-object", kSeparateFile};
    case lost_section: return {"lost-section", kKeepSection};
    case lost_export: return {"lost-export", kSeparateFile};
    case entry_point: return {"entry-point", kKeepSection};
    case image_start: return {"image-start", kKeepSection};
    case replaced_definition: return {"replaced-definition",
        "Link the file that defines it as an object, not from an archive."};
    case changed_table: return {"changed-table",
        "Have the linker script order and align the table, with SORT and ALIGN."};
    case changed_constructors: return {"changed-constructors", "Give the constructors priorities."};
    case moved: return {"moved", "Place it by a section attribute rather than by its file's name."};
    case orphan_section: return {"orphan-section", kMatchSplitSections};
    case uninitialised: return {"uninitialised", kMatchSplitSections};
    case moved_linker_symbol: return {"moved-linker-symbol",
        "Define the symbol from the section that it refers to, as with LOADADDR(.data)."};
    case misaligned_linker_symbol: return {"misaligned-linker-symbol",
        "Put . = ALIGN(4); before that symbol in the linker script."};
    case misaligned_handler: return {"misaligned-handler", "Give the handler an aligned attribute."};
    case inlined: return {"inlined", kNoInline};
    case bypassed_wrapper: return {"bypassed-wrapper", kNoInline};
    case folded_constant: return {"folded-constant", "Declare the constant volatile."};
    case outside_reference: return {"outside-reference",
        "Put the function's helpers and constants in its section too."};
    case new_import: return {"new-import", kSeparateFile};
    case self_call: return {"self-call", "Compile its file with -ffreestanding."};
    case lost_unwinding: return {"lost-unwinding", kSeparateFile};
    case lost_tail_call: return {"lost-tail-call", kSeparateFile};
    case lost_protection: return {"lost-protection", "ALLOW no-hardening would accept this."};
    case changed_fusion: return {"changed-fusion",
        "Compile with -ffp-contract=off, or ALLOW fast-math."};
    case early_fpu: return {"early-fpu",
        "Mark the functions that start-up calls after enabling the FPU __attribute__((noinline))."};
    case pinned_function: return {"pinned-function", kSeparateFile};
    case lost_barrier: return {"lost-barrier",
        "Add __asm__ volatile(\"\" ::: \"memory\") to that function."};
    case lost_symbol: return {"lost-symbol", "Put KEEP around its section in the linker script."};
    case out_of_range: return {"out-of-range",
        "Place the large tables after the code with __memx or a section of their own."};
    case stack_depth: return {"stack-depth",
        "If the stack is large enough, allow that growth with MAX_STACK_GROWTH."};
    case undecoded_frame: return {"undecoded-frame",
        "Move that function to a file of its own, and name the file in EXCLUDE_SOURCES."};
    case build_failure: return {"build-failure"};
    case unsound_option: return {"unsound-option"};
    case ram_growth: return {"ram-growth",
        "Flash is never saved at the cost of RAM. The growth is often padding, which ALLOW layout "
        "may remove."};
    case memory_overflow: return {"memory-overflow"};
    case emulation: return {"emulation",
        "Look there for a missing volatile or barrier, or other undefined behaviour."};
    case handler_latency: return {"handler-latency",
        "If the handler has the time, give a MEASURE and a MAX_SLOWDOWN, which replace this limit."};
    case misaligned_buffer: return {"misaligned-buffer",
        "Give the variable an aligned attribute with the alignment that the hardware needs."};
    case critical_section: return {"critical-section",
        "Add a memory clobber where interrupts are masked and unmasked."};
    case test: return {"test",
        "Look in that file for undefined behaviour, or for code that depends on timing."};
    case slowdown: return {"slowdown", "Raise MAX_SLOWDOWN."};
    case reference_build: return {"reference-build",
        "Look for a build step that reads compiled code without naming it, and give it DEPENDS."};
  }
  // clang-format on
  std::unreachable();
}

// The first error line of a tool's output, or its last line.
std::string find_error_line(const std::string& output) {
  constexpr std::size_t kMaxLength = 300;
  const std::vector<std::string> lines = split(output, "\n");
  if (lines.empty()) return "";
  const auto error = std::ranges::find_if(lines, [](const std::string& line) {
    return matches_any_glob({"*error:*", "*undefined reference*", "*overflowed*"}, line);
  });
  const std::string& line = error == lines.end() ? lines.back() : *error;
  const std::size_t start = line.find("undefined reference");
  return line.substr(start == std::string::npos ? 0 : start, kMaxLength);
}

std::vector<std::string> find_undefined_symbols(const std::string& output) {
  std::vector<std::string> symbols;
  for (const std::string& line : split(output, "\n")) {
    for (const std::string_view prefix : {"undefined reference to `", "undefined symbol: "}) {
      const std::size_t start = line.find(prefix);
      if (start == std::string::npos) continue;
      const std::string symbol = split(line.substr(start + prefix.size()), "'").at(0);
      if (!std::ranges::contains(symbols, symbol) && !symbol.contains('('))
        symbols.push_back(symbol);
    }
  }
  return symbols;
}

}  // namespace

std::string_view get_check_name(Violation::Kind kind) {
  return describe_check(kind).name;
}

std::string_view get_default_remedy(Violation::Kind kind) {
  return describe_check(kind).remedy;
}

Violation describe_build_failure(const std::string& image_name, const std::string& output) {
  Violation violation{
      .kind = Violation::Kind::build_failure,
      .message = std::format("{} does not build: {}", image_name, find_error_line(output)),
      .symbols = find_undefined_symbols(output)};
  if (output.contains("-Werror"))
    violation.remedy = "Fix the warning, or exempt it from -Werror with -Wno-error=<name>.";
  if (!violation.symbols.empty())
    violation.remedy = "Mark what assembly or the linker script uses with __attribute__((used)).";
  return violation;
}

}  // namespace smartest
