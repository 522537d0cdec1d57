#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.h"

namespace smartest {

struct FunctionFeatures {
  std::string name;
  std::string symbol;      // The linker's name for it.
  bool is_inline = false;  // Declared so. Redeclaring such a function can change its linkage.
  std::vector<double> values;
};

// Counts of loops, branches, calls, arithmetic and memory accesses in the code of one object:
// what the source defines, and what that uses from headers.
struct SourceFeatures {
  std::vector<std::string> names;
  std::vector<double> file;
  std::vector<FunctionFeatures> functions;
};

// Parses with the definitions, include paths and target of `compile`, whose first argument is GCC
// or Clang itself, not a launcher. No value if libclang cannot parse the file or crashes on it;
// `failure_reason` then gets the reason. Thread-safe.
std::optional<SourceFeatures> extract_source_features(const Command& compile,
                                                      const fs::path& source,
                                                      std::string* failure_reason = nullptr);

// A declaration at the top level of preprocessed C, by offsets into the text.
struct Declaration {
  enum class Kind { kInterface, kFunction, kStaticFunction, kOther };  // Functions have a body.

  Kind kind = Kind::kOther;  // An interface, such as a type or a prototype, emits nothing.
  std::size_t begin = 0;
  std::size_t body = 0;  // A function's opening brace.
  std::size_t end = 0;
  std::vector<std::string> names;  // What it declares, with the tags and enumerators inside it.

  bool has_body() const { return kind == Kind::kFunction || kind == Kind::kStaticFunction; }
};

// Runs smartest-features in `mode`, "--outline" or "--facts", on preprocessed "c" or "c++".
Arguments make_analysis_command(const std::string& mode, const Command& compile,
                                const std::string& language, const fs::path& preprocessed);

std::vector<Declaration> read_outline(const std::string& output);

}  // namespace smartest
