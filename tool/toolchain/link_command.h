// A compiler's command holds the linker's words bare, after -Xlinker, or in -Wl, lists.
#pragma once

#include <functional>

#include "support/text.h"

namespace smartest {

// The pieces of a -Wl, list, nothing for -Xlinker, and any other word as it is.
std::vector<std::string> unwrap_linker_argument(const std::string& word);

// Edits each word and each piece of a list, and drops those that the edit empties. `wrapped` says
// that the compiler only passes it on.
using LinkEdit = std::function<std::string(const std::string& word, bool wrapped)>;
Arguments edit_link(const Arguments& command, const LinkEdit& edit);

bool uses_gold_linker(const Arguments& command);

struct LinkValue {
  std::string option;  // As written, so with the value if that is attached.
  std::string value;
  std::size_t word;  // Of the command, which holds the value.
};

// Of an option that is written "-Tx", "-T x", "--script=x" or "--script x".
std::vector<LinkValue> find_link_values(const Arguments& command, const std::string& letter,
                                        const std::string& name);

// The files that the linker's own options make it write: a map, an import library, dependencies.
std::vector<LinkValue> find_link_side_outputs(const Arguments& command);

// Sends each of those to the file that `rename` gives for the name that it had.
std::vector<std::string> redirect_side_outputs(
    const Arguments& command, const std::function<std::string(const std::string&)>& rename);

// The images that the link takes addresses from: --just-symbols, -R and --in-implib. The linker
// takes -R with a directory for a run-time search path, so the caller must skip directories.
std::vector<LinkValue> find_link_symbol_sources(const Arguments& command);

}  // namespace smartest
