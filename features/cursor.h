// Wrappers for libclang's C interface.
#pragma once

#include <clang-c/Index.h>

#include <string>
#include <vector>

namespace smartest::features {

inline std::string to_string(CXString string) {
  const char* characters = clang_getCString(string);
  std::string text = characters != nullptr ? characters : "";
  clang_disposeString(string);
  return text;
}

inline std::vector<CXCursor> get_children(CXCursor parent) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

inline bool is_function(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
         cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
         cursor.kind == CXCursor_ConversionFunction;
}

inline bool is_static_data(CXCursor cursor) {
  return cursor.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1;
}

// A position in a file. For a location in a macro's body, it is that of the macro's expansion.
struct FileLocation {
  explicit FileLocation(CXSourceLocation location) {
    clang_getFileLocation(location, &file, &line, nullptr, &offset);
  }

  CXFile file = nullptr;
  unsigned line = 0;
  unsigned offset = 0;
};

}  // namespace smartest::features
