// What the sources rely on beyond C's semantics, and data that must stay where it can be read.

#include <algorithm>
#include <format>

#include "validate/comparison.h"

namespace smartest {
namespace {

// Each instruction's effect on control flow and the stack. Addresses and registers may differ.
auto get_instruction_effects(const BinaryImage& image, const Symbol& function) {
  std::vector<std::tuple<Instruction::Flow, bool, std::int64_t, bool, bool>> effects;
  for (const Instruction& instruction : image.decode_instructions(function)) {
    if (instruction.is_padding) continue;
    effects.emplace_back(instruction.flow, instruction.conditional, instruction.pushed,
                         instruction.unwinds, instruction.exposes_stack);
  }
  return effects;
}

// Whether the nearest users of `function` that the candidate has too still refer to a counterpart.
bool is_still_called(const Comparison& comparison, const Symbol& function,
                     const Symbols& counterparts) {
  const auto is_lost = [&](const Symbol& symbol) {
    return find_counterparts(comparison.after, symbol).empty();
  };
  const std::set<const Symbol*> candidate_users =
      find_reachable_symbols(counterparts, &Symbol::users, [](const Symbol&) { return true; });
  return std::ranges::all_of(
      find_reachable_symbols({&function}, &Symbol::users, is_lost), [&](const Symbol* user) {
        const Symbols users = find_counterparts(comparison.after, *user);
        return users.empty() || std::ranges::any_of(users, [&](const Symbol* counterpart) {
                 return candidate_users.contains(counterpart);
               });
      });
}

bool has_stack_canary(const Symbol* function) {
  return std::ranges::any_of(function->uses, is_stack_protector_failure, &Symbol::name);
}

// A canary that is stored before the call of a pinned function may not match after it.
void check_caller_canaries(const Comparison& comparison, const Symbols& pinned,
                           const std::string& reason) {
  const std::set<const Symbol*> callers = find_reachable_symbols(
      pinned, &Symbol::users, [](const Symbol& symbol) { return symbol.function; });
  for (const Symbol& caller : comparison.after.symbols) {
    if (!callers.contains(&caller) || !has_stack_canary(&caller)) continue;
    const Symbols originals = find_counterparts(comparison.before, caller);
    if (std::ranges::any_of(originals, has_stack_canary)) continue;
    comparison.add_violation(
        Violation::Kind::pinned_function,
        std::format("{}, and its caller {} gains a canary check", reason, demangle(caller.name())),
        originals);
  }
}

// The symbols whose address is loaded with its third byte, as for ELPM.
std::set<const Symbol*> find_far_addressed_symbols(const BinaryImage& image) {
  constexpr std::uint32_t kHh8Ldi = 8, kHh8LdiNeg = 11;  // R_AVR_HH8_LDI and R_AVR_HH8_LDI_NEG
  std::set<const Symbol*> symbols;
  for (const ElfFile::Section& section : image.elf.sections) {
    for (const ElfFile::Relocation& relocation : section.relocations) {
      if (relocation.type != kHh8Ldi && relocation.type != kHh8LdiNeg) continue;
      for (const Reference& reference :
           image.get_references(section.address + relocation.offset, 1))
        symbols.insert(reference.to);
    }
  }
  return symbols;
}

}  // namespace

void check_pinned_functions(const Comparison& comparison, const SymbolReasons& pinned) {
  for (const auto& [name, reason] : pinned) {
    for (const Symbol* function : comparison.before.find_by_name(name)) {
      const Symbols counterparts = find_counterparts(comparison.after, *function);
      check_caller_canaries(comparison, counterparts, reason);
      const auto expected = get_instruction_effects(comparison.before, *function);
      const bool is_changed =
          !counterparts.empty() && std::ranges::none_of(counterparts, [&](const Symbol* other) {
            return get_instruction_effects(comparison.after, *other) == expected;
          });
      if (!is_changed && is_still_called(comparison, *function, counterparts)) continue;
      comparison.add_violation(
          Violation::Kind::pinned_function,
          std::format("{}, and {}", reason, is_changed ? "its instructions change" : "is inlined"),
          {function});
    }
  }
}

void check_used_variables(const Comparison& comparison, const SymbolReasons& used) {
  for (const auto& [name, reason] : used) {
    const Symbols& variables = comparison.before.find_by_name(name);
    if (!variables.empty() && comparison.after.find_by_name(name).empty())
      comparison.add_loss_violation(Violation::Kind::lost_symbol, reason + ", and is lost",
                                    variables);
  }
}

// AVR's LPM instruction takes a 16-bit address.
void check_program_memory_range(const Comparison& comparison) {
  constexpr std::uint64_t kNearLimit = 0x10000;
  if (comparison.before.elf.machine != EM_AVR) return;
  const std::set<const Symbol*> far_addressed = find_far_addressed_symbols(comparison.before);
  for (const Symbol& symbol : comparison.before.symbols) {
    if (symbol.function || !symbol.input->name.starts_with(".progmem") || symbol.users.empty() ||
        symbol.address + symbol.size > kNearLimit || far_addressed.contains(&symbol))
      continue;
    const Symbols counterparts = find_counterparts(comparison.after, symbol);
    if (counterparts.empty() || std::ranges::any_of(counterparts, [](const Symbol* counterpart) {
          return counterpart->address + counterpart->size <= kNearLimit;
        }))
      continue;
    comparison.add_violation(
        Violation::Kind::out_of_range,
        std::format("{} is read with a 16-bit address, and leaves the first 64 KiB of flash",
                    demangle(symbol.name())),
        {&symbol});
  }
}

}  // namespace smartest
