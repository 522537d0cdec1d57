#include "program.h"

#include <unordered_set>

namespace smartest::features {

namespace {

bool is_scope(CXCursor cursor) {
  // Older versions of libclang show `extern "C"` as an unexposed declaration.
  return cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
         cursor.kind == CXCursor_UnexposedDecl || cursor.kind == CXCursor_ClassDecl ||
         cursor.kind == CXCursor_StructDecl;
}

bool is_root(CXCursor cursor, CXFile source) {
  if (!is_function(cursor) && !is_static_data(cursor)) return false;
  // A template's member defined outside its class is compiled only if it is used.
  const CXCursorKind parent = clang_getCursorSemanticParent(cursor).kind;
  if (parent == CXCursor_ClassTemplate || parent == CXCursor_ClassTemplatePartialSpecialization) {
    return false;
  }
  if (clang_isCursorDefinition(cursor) == 0) return false;
  if (clang_File_isEqual(FileLocation(clang_getCursorLocation(cursor)).file, source) != 0)
    return true;
  return clang_getCursorLinkage(cursor) == CXLinkage_External &&
         clang_Cursor_isFunctionInlined(cursor) == 0;
}

void find_roots(CXCursor scope, CXFile source, std::vector<CXCursor>& roots) {
  for (const CXCursor child : get_children(scope)) {
    if (is_scope(child)) find_roots(child, source, roots);
    if (is_root(child, source)) roots.push_back(child);
  }
}

}  // namespace

std::vector<Definition> find_compiled_definitions(CXTranslationUnit unit) {
  CXFile source = clang_getFile(unit, to_string(clang_getTranslationUnitSpelling(unit)).c_str());
  std::vector<CXCursor> queue;
  find_roots(clang_getTranslationUnitCursor(unit), source, queue);

  std::unordered_set<CXCursor, decltype(&clang_hashCursor), decltype(&clang_equalCursors)> counted(
      queue.size(), clang_hashCursor, clang_equalCursors);
  std::vector<Definition> definitions;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    if (!counted.insert(queue[i]).second) continue;
    const DefinitionFeatures found = count_features(queue[i]);
    definitions.push_back({queue[i], found.counts});
    queue.insert(queue.end(), found.uses.begin(), found.uses.end());
  }
  return definitions;
}

}  // namespace smartest::features
