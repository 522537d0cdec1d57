#include "facts.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <optional>
#include <regex>

#include "cursor.h"

namespace smartest::features {
namespace {

// Of a function's body, with the bodies of the static and inline functions that it calls.
struct Effects {
  std::string pin_reason;  // Empty unless C does not define the function's behaviour.
  bool masks_interrupts = false;
  bool has_volatile_assembly = false;
  bool has_memory_clobber = false;
  bool has_own_logic = false;  // A loop, an assignment, or a call that is not followed.
};

std::string get_name(CXCursor cursor) {
  return to_string(clang_getCursorSpelling(cursor));
}

std::string get_symbol(CXCursor cursor) {
  const std::string symbol = to_string(clang_Cursor_getMangling(cursor));
  return symbol.empty() ? get_name(cursor) : symbol;
}

void print_fact(std::string_view kind, CXCursor cursor, std::string_view reason,
                const std::string& callee = "-") {
  std::cout << kind << '\t' << get_symbol(cursor) << '\t' << reason << '\t' << callee << '\n';
}

// libclang has no cursor kind for most attributes, so this reads the name's token.
bool has_attribute(CXCursor declaration, const std::string& name) {
  return std::ranges::any_of(get_children(declaration), [&](CXCursor child) {
    if (clang_isAttribute(child.kind) == 0) return false;
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(child);
    CXToken* tokens = nullptr;
    unsigned token_count = 0;
    clang_tokenize(unit, clang_getCursorExtent(child), &tokens, &token_count);
    bool is_match = false;
    for (unsigned i = 0; i < std::min(token_count, 3U); ++i) {  // As in gnu::used.
      const std::string spelling = to_string(clang_getTokenSpelling(unit, tokens[i]));
      is_match |= spelling == name || spelling == "__" + name + "__";
    }
    clang_disposeTokens(unit, tokens, token_count);
    return is_match;
  });
}

bool is_assignment(CXCursor cursor) {
  return cursor.kind == CXCursor_CompoundAssignOperator ||
         (cursor.kind == CXCursor_BinaryOperator &&
          clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign);
}

bool is_loop(CXCursor cursor) {
  return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
         cursor.kind == CXCursor_CXXForRangeStmt;  // A do statement is mostly a macro's body.
}

template <typename Visitor>
void visit_descendants(CXCursor parent, Visitor visitor) {
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor, CXClientData data) {
        (*static_cast<Visitor*>(data))(child);
        return CXChildVisit_Recurse;
      },
      &visitor);
}

std::optional<unsigned long long> evaluate_integer(CXCursor expression) {
  CXEvalResult result = clang_Cursor_Evaluate(expression);
  if (result == nullptr) return std::nullopt;
  const unsigned long long value = clang_EvalResult_getAsUnsigned(result);
  clang_EvalResult_dispose(result);
  return value;
}

// Whether it writes the NVIC's clear-enable registers, or may clear SysTick's interrupt enable bit.
bool disables_interrupt(CXCursor assignment) {
  constexpr unsigned long long kNvicClearEnable = 0xe000e180, kSysTickControl = 0xe000e010;
  constexpr unsigned long long kTickInterruptBit = 2;
  const std::vector<CXCursor> operands = get_children(assignment);
  const bool may_clear_bit =
      clang_getCursorBinaryOperatorKind(assignment) != CXBinaryOperator_OrAssign &&
      (evaluate_integer(operands.back()).value_or(0) & kTickInterruptBit) == 0;
  bool disables = false;
  visit_descendants(operands[0], [&](CXCursor cursor) {
    if (cursor.kind == CXCursor_MemberRefExpr) disables |= get_name(cursor) == "ICER";
    if (cursor.kind != CXCursor_IntegerLiteral) return;
    const unsigned long long address = evaluate_integer(cursor).value_or(0);
    disables |= address - kNvicClearEnable < 0x40 || (address == kSysTickControl && may_clear_bit);
  });
  return disables;
}

void add_assembly_effects(CXCursor statement, Effects& effects) {
  constexpr auto kSyntax = std::regex::ECMAScript | std::regex::icase;
  static const std::regex kStackWrite(
      R"(\b(msr\s+[mp]sp(_ns)?|(movs?|ldr|mv|la|li|lw|ld|csrrw)\s+(sp|r13|x2))\s*,|\bout\s+(__SP_[LH]__|0x3[de])\b)",
      kSyntax);
  static const std::regex kInterruptMask(
      R"(\b(cpsi[de]|cli|sei|sti|msr\s+(primask|basepri|faultmask|cpsr|daif)\w*|csr\w+\s.*\b[ms](status|ie))\b)",
      kSyntax);
  const std::string text = to_string(clang_Cursor_getGCCAssemblyTemplate(statement));
  if (std::regex_search(text, kStackWrite)) effects.pin_reason = "writes the stack pointer";
  effects.masks_interrupts |= std::regex_search(text, kInterruptMask);
  // A statement with outputs computes a value, as in reading AVR's program memory.
  effects.has_volatile_assembly |= clang_Cursor_getGCCAssemblyNumOutputs(statement) == 0;
  for (unsigned i = 0; i < clang_Cursor_getGCCAssemblyNumClobbers(statement); ++i)
    effects.has_memory_clobber |=
        to_string(clang_Cursor_getGCCAssemblyClobber(statement, i)) == "memory";
}

// void f(void* bytes, size_t count), where the body only fills the bytes with a constant. LTO
// removes such stores before the end of an object's lifetime, which is where keys are erased.
bool only_overwrites_argument(CXCursor function) {
  if (clang_Cursor_getNumArguments(function) != 2 ||
      clang_getCursorResultType(function).kind != CXType_Void)
    return false;
  const auto get_parameter_type = [&](unsigned index) {
    return clang_getCanonicalType(clang_getCursorType(clang_Cursor_getArgument(function, index)));
  };
  const CXType pointee = clang_getPointeeType(get_parameter_type(0));
  const bool is_buffer = pointee.kind >= CXType_Void && pointee.kind <= CXType_Int128;
  if (!is_buffer || get_parameter_type(1).kind > CXType_Int128) return false;
  bool fills = false;
  bool has_other_effect = false;
  visit_descendants(function, [&](CXCursor cursor) {
    if (cursor.kind == CXCursor_CallExpr) {
      const std::string name = get_name(cursor);
      (name.ends_with("memset") || name.ends_with("bzero") ? fills : has_other_effect) = true;
    } else if (is_assignment(cursor) && get_children(cursor)[0].kind != CXCursor_DeclRefExpr) {
      const bool is_constant = evaluate_integer(get_children(cursor).back()).has_value();
      const bool is_volatile =
          clang_isVolatileQualifiedType(clang_getCursorType(get_children(cursor)[0])) != 0;
      (is_constant && !is_volatile ? fills : has_other_effect) = true;
    } else if (cursor.kind == CXCursor_GCCAsmStmt) {
      has_other_effect = true;
    }
  });
  return fills && !has_other_effect;
}

class FactFinder {
 public:
  void visit_declarations(CXCursor parent) {
    for (const CXCursor cursor : get_children(parent)) {
      if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) != 0) continue;
      if (is_function(cursor)) {
        if (clang_isCursorDefinition(cursor) != 0) visit_function(cursor);
      } else if (cursor.kind == CXCursor_VarDecl) {
        if (clang_getCursorLinkage(cursor) == CXLinkage_External && has_attribute(cursor, "used"))
          print_fact("used", cursor, "is marked used");
      } else if (clang_isDeclaration(cursor.kind) != 0) {
        visit_declarations(cursor);
      }
    }
  }

 private:
  void visit_function(CXCursor function) {
    const Effects& effects = get_effects(function);
    if (clang_getCursorLinkage(function) != CXLinkage_External || effects.has_memory_clobber ||
        clang_Cursor_isFunctionInlined(function) != 0 || has_attribute(function, "naked"))
      return;
    if (effects.masks_interrupts)
      print_fact("barrier", function, "masks interrupts without a memory clobber");
    else if (effects.has_volatile_assembly && !effects.has_own_logic)
      print_fact("barrier", function, "wraps volatile assembly without a memory clobber");
    else if (only_overwrites_argument(function))
      print_fact("barrier", function, "only overwrites its argument");
  }

  // Prints a function's pins after those of its callees.
  const Effects& get_effects(CXCursor function) {
    const auto [entry, is_new] = effects_.try_emplace(to_string(clang_getCursorUSR(function)));
    Effects& effects = entry->second;
    // The compiler emits the body of a naked function as it is written.
    if (!is_new || has_attribute(function, "naked")) return effects;
    std::map<std::string, std::string> pinned_callees;
    visit_descendants(function, [&](CXCursor cursor) {
      if (cursor.kind == CXCursor_GCCAsmStmt) add_assembly_effects(cursor, effects);
      effects.masks_interrupts |= is_assignment(cursor) && disables_interrupt(cursor);
      effects.has_own_logic |= is_loop(cursor) || is_assignment(cursor);
      if (is_assignment(cursor) && get_name(get_children(cursor)[0]) == "__stack_chk_guard")
        effects.pin_reason = "writes the stack canary";
      if (cursor.kind == CXCursor_CallExpr) add_callee_effects(cursor, effects, pinned_callees);
    });
    if (!effects.pin_reason.empty()) print_fact("pinned", function, effects.pin_reason);
    for (const auto& [callee, reason] : pinned_callees) {
      print_fact("pinned", function, reason, callee);
      effects.pin_reason = reason;
    }
    return effects;
  }

  void add_callee_effects(CXCursor call, Effects& effects,
                          std::map<std::string, std::string>& pinned_callees) {
    const CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(call));
    if (!is_function(callee)) {
      effects.has_own_logic = true;
      return;
    }
    const Effects& inherited = get_effects(callee);
    if (!inherited.pin_reason.empty()) pinned_callees[get_symbol(callee)] = inherited.pin_reason;
    effects.masks_interrupts |= inherited.masks_interrupts;
    effects.has_volatile_assembly |= inherited.has_volatile_assembly;
    effects.has_memory_clobber |= inherited.has_memory_clobber;
    effects.has_own_logic |= inherited.has_own_logic;
  }

  std::map<std::string, Effects> effects_;  // By USR.
};

}  // namespace

void print_facts(CXTranslationUnit unit) {
  FactFinder().visit_declarations(clang_getTranslationUnitCursor(unit));
}

}  // namespace smartest::features
