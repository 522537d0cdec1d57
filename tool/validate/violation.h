#pragma once

#include <expected>
#include <string>
#include <vector>

#include "project/tuning_target.h"

namespace smartest {

// Why an image must not be shipped.
struct Violation {
  // The check that failed. get_check_name() gives its name for users.
  enum class Kind {
    lost_object,
    lost_section,
    lost_export,
    entry_point,
    image_start,
    replaced_definition,
    changed_table,
    changed_constructors,
    moved,
    orphan_section,
    uninitialised,
    moved_linker_symbol,
    misaligned_linker_symbol,
    misaligned_handler,
    inlined,
    bypassed_wrapper,
    folded_constant,
    outside_reference,
    new_import,
    self_call,
    lost_unwinding,
    lost_tail_call,
    lost_protection,
    changed_fusion,
    early_fpu,
    pinned_function,
    lost_barrier,
    lost_symbol,
    out_of_range,
    stack_depth,
    undecoded_frame,
    build_failure,
    unsound_option,
    ram_growth,
    memory_overflow,
    emulation,
    handler_latency,
    misaligned_buffer,
    critical_section,
    test,
    slowdown,
    reference_build,
  };

  Kind kind{};
  std::string message;  // For users: "the vector table .isr_vector of startup.c.o is lost".
  std::vector<std::string> symbols;  // Global symbols that -Wl,--undefined might rescue.
  std::vector<std::string> objects;  // Link names of baseline objects that are probably involved.
  // With stack_depth: the functions on the deepest path whose frames grew, as linked (mangled,
  // clones folded), the largest growth first; and the baseline's functions that were inlined into
  // them, the largest frame first. Keeping one of those out of line may be the cure.
  std::vector<std::string> grown_functions;
  std::vector<std::string> inlined_functions;

  TranslationUnits suspect_units;  // Those whose flags are the most probable cause.
  std::string remedy;              // What the user could change so that the flags pass.
};

using CheckResult = std::expected<void, Violation>;

// A stable name, such as "stack-depth". docs/safety.md lists them.
std::string_view get_check_name(Violation::Kind kind);

// The remedy that suits most violations of this kind. May be empty.
std::string_view get_default_remedy(Violation::Kind kind);

// From the output of a compiler or linker. `image_name` is "it", or another target's name.
Violation describe_build_failure(const std::string& image_name, const std::string& output);

}  // namespace smartest
