// Keeps the values of a user's definitions, cache variables and environment, any of which may be
// a secret, out of text that will be committed or mailed. Compilers quote them in their messages.
#pragma once

#include <string>

#include "report/report.h"

namespace smartest {

// Writes <hidden> in place of
// - the value of any -DNAME=value,
// - each of `values` that has four characters or more, bare or escaped as in C or a shell, and
// - a value of any length, or a word of one, that stands alone in quotes.
std::string redact_text(const std::string& text, const std::vector<std::string>& values);

// The same for all of a report's free text. The names of its target, files, symbols and flags are
// no secrets: they stay, and a value that equals one of them is not hidden.
void redact_report(Report& report, const std::vector<std::string>& values);

}  // namespace smartest
