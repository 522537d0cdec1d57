// smartest-features <source> [Clang flag]...
//
// Prints a table with tabs between its columns: a row of headings, a row for the whole file, and
// a row for each function. Exits with 1 and the first error if the source does not parse, and
// with 2 if libclang cannot start with these flags.
//
// smartest-features --outline <source> [Clang flag]...
//
// Prints a row for each top-level declaration of C: its kind (0 if it emits nothing, 1 or 2 for the
// definition of a global or static function, 3 for the rest), the offsets of its start, its body
// and its end, and the names that it declares. Errors, which may be specific to Clang, are ignored.
//
// smartest-features --facts <source> [Clang flag]...
//
// Prints the rows that facts.h describes. Errors are ignored likewise.
#include <iostream>

#include "facts.h"
#include "program.h"

namespace smartest::features {

namespace {

// Errors about flags have no location, and those in system headers come from differences between
// compilers. Neither changes the syntax tree of the user's code.
std::string find_first_error(CXTranslationUnit unit) {
  std::string error;
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit) && error.empty(); ++i) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
    const CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
    const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    const bool is_in_user_code =
        FileLocation(location).file != nullptr && clang_Location_isInSystemHeader(location) == 0;
    if (severity == CXDiagnostic_Fatal || (severity == CXDiagnostic_Error && is_in_user_code)) {
      error = to_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
    }
    clang_disposeDiagnostic(diagnostic);
  }
  return error;
}

void print_counts(const Counts& counts) {
  for (const long long value : counts.values) std::cout << '\t' << value;
  std::cout << '\n';
}

void print_names(CXCursor cursor) {
  if (cursor.kind != CXCursor_FieldDecl)
    std::cout << '\t' << to_string(clang_getCursorSpelling(cursor));
  if (is_function(cursor)) return;
  for (const CXCursor inner : get_children(cursor)) {
    if (clang_isDeclaration(inner.kind) != 0 && inner.kind != CXCursor_ParmDecl) print_names(inner);
  }
}

void print_outline(CXTranslationUnit unit) {
  const auto get_start_location = [](CXCursor cursor) {
    return FileLocation(clang_getRangeStart(clang_getCursorExtent(cursor))).offset;
  };
  for (const CXCursor cursor : get_children(clang_getTranslationUnitCursor(unit))) {
    const bool is_data =
        cursor.kind == CXCursor_VarDecl && (clang_Cursor_getStorageClass(cursor) != CX_SC_Extern ||
                                            clang_isCursorDefinition(cursor) != 0);
    int kind = is_data || cursor.kind == CXCursor_UnexposedDecl ? 3 : 0;
    unsigned body = 0;
    for (const CXCursor part :
         is_function(cursor) ? get_children(cursor) : std::vector<CXCursor>{}) {
      if (part.kind != CXCursor_CompoundStmt) continue;
      kind = clang_getCursorLinkage(cursor) == CXLinkage_Internal ? 2 : 1;
      body = get_start_location(part);
    }
    std::cout << kind << '\t' << get_start_location(cursor) << '\t' << body << '\t'
              << FileLocation(clang_getRangeEnd(clang_getCursorExtent(cursor))).offset;
    print_names(cursor);
    std::cout << '\n';
  }
}

void print_table(const std::vector<Definition>& definitions) {
  std::cout << "name\tsymbol\tinline";
  for (const std::string_view name : kFeatureNames) std::cout << '\t' << name;
  Counts total;
  for (const Definition& definition : definitions) total.merge(definition.counts);
  std::cout << "\n-\t-\t-";
  print_counts(total);

  for (const auto& [cursor, counts] : definitions) {
    if (!is_function(cursor)) continue;
    const std::string name = to_string(clang_getCursorSpelling(cursor));
    const std::string symbol = to_string(clang_Cursor_getMangling(cursor));
    std::cout << (name.empty() ? "-" : name) << '\t' << (symbol.empty() ? "-" : symbol) << '\t'
              << clang_Cursor_isFunctionInlined(cursor);
    print_counts(counts);
  }
}

}  // namespace

}  // namespace smartest::features

int main(int argc, char** argv) {
  using namespace smartest::features;
  const std::string_view mode =
      argc > 1 && std::string_view(argv[1]).starts_with("--") ? argv[1] : "";
  if (!mode.empty()) {
    ++argv;
    --argc;
  }
  if (argc < 2) {
    std::cerr << "usage: smartest-features <source> [Clang flag]...\n";
    return 2;
  }
  // libclang does not find its own stddef.h for a cross target.
  std::vector<const char*> flags = {"-resource-dir", RESOURCE_DIR};
  flags.insert(flags.end(), argv + 2, argv + argc);
  CXTranslationUnit unit = nullptr;
  if (clang_parseTranslationUnit2(clang_createIndex(0, 0), argv[1], flags.data(),
                                  static_cast<int>(flags.size()), nullptr, 0,
                                  CXTranslationUnit_None, &unit) != CXError_Success) {
    std::cerr << "libclang cannot read the file for this target\n";
    return 2;
  }
  if (!mode.empty()) {
    (mode == "--facts" ? print_facts : print_outline)(unit);
    return 0;
  }
  if (const std::string error = find_first_error(unit); !error.empty()) {
    std::cerr << error << '\n';
    return 1;
  }
  print_table(find_compiled_definitions(unit));
}
