#include "count.h"

#include <algorithm>
#include <map>

namespace smartest::features {

namespace {

using enum Feature;

CXType get_canonical_type(CXCursor cursor) {
  return clang_getCanonicalType(clang_getCursorType(cursor));
}

// libclang names a cursor's operator only from version 17, so it is read from between the
// operands. One in the body of a macro gives other text, and is counted by its type alone.
std::string get_text_between(CXCursor within, CXSourceLocation start, CXSourceLocation end) {
  constexpr unsigned kMaxLength = 200;
  const FileLocation from(start);
  const FileLocation to(end);
  if (from.file == nullptr || clang_File_isEqual(from.file, to.file) == 0 ||
      to.offset <= from.offset || to.offset - from.offset > kMaxLength) {
    return {};
  }
  const char* file = clang_getFileContents(clang_Cursor_getTranslationUnit(within), from.file, {});
  std::string text(file + from.offset, file + to.offset);
  std::erase_if(text, [](unsigned char character) { return character <= ' '; });
  return text;
}

CXSourceLocation get_start_location(CXCursor cursor) {
  return clang_getRangeStart(clang_getCursorExtent(cursor));
}

CXSourceLocation get_end_location(CXCursor cursor) {
  return clang_getRangeEnd(clang_getCursorExtent(cursor));
}

const std::map<std::string, Feature> kBinaryOperators = {
    {"=", assignments},
    {"==", comparisons},
    {"!=", comparisons},
    {"<", comparisons},
    {">", comparisons},
    {"<=", comparisons},
    {">=", comparisons},
    {"&&", logical_operations},
    {"||", logical_operations},
    {"+", additions},
    {"-", additions},
    {"*", multiplications},
    {"/", divisions},
    {"%", divisions},
    {"<<", shifts},
    {">>", shifts},
    {"&", bitwise_operations},
    {"|", bitwise_operations},
    {"^", bitwise_operations},
};

// Kinds of cursor that only need counting.
const std::map<CXCursorKind, Feature> kFeatureByCursorKind = {
    {CXCursor_ParmDecl, parameters},
    {CXCursor_ConditionalOperator, selects},
    {CXCursor_SwitchStmt, switches},
    {CXCursor_CaseStmt, cases},
    {CXCursor_DefaultStmt, cases},
    {CXCursor_GotoStmt, gotos},
    {CXCursor_IndirectGotoStmt, gotos},
    {CXCursor_BreakStmt, breaks},
    {CXCursor_ContinueStmt, breaks},
    {CXCursor_ReturnStmt, returns},
    {CXCursor_CStyleCastExpr, casts},
    {CXCursor_CXXStaticCastExpr, casts},
    {CXCursor_CXXReinterpretCastExpr, casts},
    {CXCursor_CXXFunctionalCastExpr, casts},
    {CXCursor_IntegerLiteral, integer_constants},
    {CXCursor_CharacterLiteral, integer_constants},
    {CXCursor_FloatingLiteral, float_constants},
    {CXCursor_StringLiteral, strings},
    {CXCursor_GCCAsmStmt, assembly_blocks},
    {CXCursor_CXXThrowExpr, exception_sites},
    {CXCursor_CXXCatchStmt, exception_sites},
};

bool is_loop(CXCursor cursor, const std::vector<CXCursor>& children) {
  if (cursor.kind != CXCursor_DoStmt) {
    return cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
           cursor.kind == CXCursor_CXXForRangeStmt;
  }
  // `do { } while (0)` only wraps a macro's statements.
  CXEvalResult condition = clang_Cursor_Evaluate(children.back());
  const bool runs_once = condition != nullptr &&
                         clang_EvalResult_getKind(condition) == CXEval_Int &&
                         clang_EvalResult_getAsLongLong(condition) == 0;
  clang_EvalResult_dispose(condition);
  return !runs_once;
}

class FeatureCounter {
 public:
  struct Depth {
    long long loop = 0;
    long long control = 0;
  };

  void visit(CXCursor cursor, Depth depth) {
    const std::vector<CXCursor> children = get_children(cursor);
    if (const auto plain = kFeatureByCursorKind.find(cursor.kind);
        plain != kFeatureByCursorKind.end()) {
      add(plain->second);
    }
    count_control_flow(cursor, children, depth);
    count_operation(cursor, children);
    count_access(cursor, depth);
    if (cursor.kind == CXCursor_CallExpr) count_call(cursor, depth);
    if (cursor.kind == CXCursor_VarDecl) count_variable(cursor);
    // The elements of a static table are data, not code.
    if (is_static_data(cursor)) return record_nested_uses(cursor);
    for (const CXCursor child : children) visit(child, depth);
  }

  DefinitionFeatures result;

 private:
  void add(Feature feature, long long amount = 1) { result.counts[feature] += amount; }
  void update_maximum(Feature feature, long long depth) {
    result.counts[feature] = std::max(result.counts[feature], depth);
  }

  void count_control_flow(CXCursor cursor, const std::vector<CXCursor>& children, Depth& depth) {
    if (cursor.kind == CXCursor_CompoundStmt) {
      add(statements, std::ssize(children));
      if (depth.loop > 0) add(statements_in_loops, std::ssize(children));
    } else if (is_loop(cursor, children)) {
      add(loops);
      if (depth.loop > 0) add(nested_loops);
      update_maximum(deepest_loop, ++depth.loop);
      update_maximum(deepest_nesting, ++depth.control);
    } else if (cursor.kind == CXCursor_IfStmt) {
      add(ifs);
      if (children.size() > 2 && clang_isExpression(children[children.size() - 3].kind) != 0) {
        add(elses);
      }
      update_maximum(deepest_nesting, ++depth.control);
    } else if (cursor.kind == CXCursor_SwitchStmt) {
      update_maximum(deepest_nesting, ++depth.control);
    }
  }

  void count_operation(CXCursor cursor, const std::vector<CXCursor>& operands) {
    const bool compound = cursor.kind == CXCursor_CompoundAssignOperator;
    if ((compound || cursor.kind == CXCursor_BinaryOperator) && operands.size() == 2) {
      std::string symbol =
          get_text_between(cursor, get_end_location(operands[0]), get_start_location(operands[1]));
      if (compound) add(assignments);
      if (compound && symbol.ends_with('=')) symbol.pop_back();
      if (const auto known = kBinaryOperators.find(symbol); known != kBinaryOperators.end()) {
        add(known->second);
      }
      count_operand_type(get_canonical_type(operands[0]));
    } else if (cursor.kind == CXCursor_UnaryOperator && operands.size() == 1) {
      const CXType pointee = clang_getPointeeType(get_canonical_type(operands[0]));
      if (clang_equalTypes(pointee, get_canonical_type(cursor)) != 0) return add(dereferences);
      const std::string symbol =
          get_text_between(cursor, get_start_location(cursor), get_start_location(operands[0])) +
          get_text_between(cursor, get_end_location(operands[0]), get_end_location(cursor));
      if (symbol == "++" || symbol == "--") add(additions);
      if (symbol == "!") add(logical_operations);
      if (symbol == "~") add(bitwise_operations);
      if (symbol != "&") count_operand_type(get_canonical_type(operands[0]));
    }
  }

  void count_operand_type(CXType type) {
    if (type.kind == CXType_Float) return add(float_operations);
    if (type.kind == CXType_Double || type.kind == CXType_LongDouble) return add(double_operations);
    if (type.kind == CXType_Pointer) return add(pointer_operations);
    if (type.kind == CXType_Record) return add(aggregate_copies);
    if (type.kind == CXType_Enum || (type.kind >= CXType_Bool && type.kind <= CXType_Int128)) {
      const long long size = clang_Type_getSizeOf(type);
      if (size == 4) return add(integer_operations);
      add(size < 4 ? narrow_integer_operations : wide_integer_operations);
    }
  }

  void count_access(CXCursor cursor, Depth depth) {
    if (cursor.kind == CXCursor_ArraySubscriptExpr) {
      add(array_accesses);
      if (depth.loop > 0) add(array_accesses_in_loops);
    } else if (cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_DeclRefExpr) {
      const CXCursor referenced = clang_getCursorReferenced(cursor);
      if (referenced.kind == CXCursor_FieldDecl) add(member_accesses);
      if (clang_Cursor_isBitField(referenced) != 0) add(bit_field_accesses);
      if (is_static_data(referenced)) add(global_accesses);
      record_use(referenced);
    } else if (cursor.kind != CXCursor_UnaryOperator) {
      return;
    }
    if (clang_isVolatileQualifiedType(get_canonical_type(cursor)) != 0) add(volatile_accesses);
  }

  void count_call(CXCursor cursor, Depth depth) {
    add(calls);
    if (depth.loop > 0) add(calls_in_loops);
    add(call_arguments, std::max(0, clang_Cursor_getNumArguments(cursor)));
    const CXCursor callee = clang_getCursorReferenced(cursor);
    if (!is_function(callee) || clang_Cursor_isDynamicCall(cursor) != 0) {
      add(indirect_calls);
    } else if (clang_Cursor_isNull(clang_getCursorDefinition(callee)) != 0) {
      add(external_calls);
    }
    record_use(callee);
  }

  void count_variable(CXCursor cursor) {
    constexpr long long kMaxSmallAggregateSize = 16;
    const CXType type = get_canonical_type(cursor);
    const long long size = std::max(0LL, clang_Type_getSizeOf(type));
    if (is_static_data(cursor)) return add(static_bytes, size);
    add(locals);
    if (type.kind == CXType_Record || type.kind == CXType_ConstantArray) {
      add(size <= kMaxSmallAggregateSize ? small_aggregates : large_aggregates);
    }
  }

  void record_use(CXCursor referenced) {
    const bool is_global =
        is_static_data(referenced) && !is_function(clang_getCursorSemanticParent(referenced));
    if (!is_function(referenced) && !is_global) return;
    const CXCursor definition = clang_getCursorDefinition(referenced);
    if (clang_Cursor_isNull(definition) == 0) result.uses.push_back(definition);
  }

  void record_nested_uses(CXCursor cursor) {
    for (const CXCursor child : get_children(cursor)) {
      if (child.kind == CXCursor_DeclRefExpr) record_use(clang_getCursorReferenced(child));
      record_nested_uses(child);
    }
  }
};

}  // namespace

void Counts::merge(const Counts& part) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto feature = static_cast<Feature>(i);
    const bool is_depth = feature == deepest_loop || feature == deepest_nesting;
    values[i] = is_depth ? std::max(values[i], part.values[i]) : values[i] + part.values[i];
  }
}

DefinitionFeatures count_features(CXCursor definition) {
  FeatureCounter counter;
  counter.result.counts[functions] = is_function(definition) ? 1 : 0;
  counter.visit(definition, {});
  return counter.result;
}

}  // namespace smartest::features
