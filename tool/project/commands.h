// From shell text to compiles and links.
#pragma once

#include <optional>

#include "project/project.h"

namespace smartest {

// The simple commands of a script, with `cd` followed and response files expanded.
std::vector<Command> list_commands(const Script& script);

// The files that a command's words may name, also behind an option such as -T or --input=.
std::vector<fs::path> list_named_files(const Command& command);

// No value if the command is not a compile that makes an object.
std::optional<TranslationUnit> read_unit(const Command& command, const BuildTree& tree);

// Divides the script that makes `target.output` into PRE_LINK, the link itself and POST_BUILD.
void read_link(const Script& script, const BuildTree& tree, Target& target);

}  // namespace smartest
