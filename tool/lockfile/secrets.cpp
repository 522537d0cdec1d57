#include "lockfile/secrets.h"

#include <algorithm>
#include <regex>

#include "toolchain/flag_syntax.h"

namespace smartest {
namespace {

// Options whose value names a tool, a machine, a file, a symbol or a choice that the tool offers.
bool takes_non_sensitive_value(const std::string& assignment) {
  static const std::vector<std::string> kOptions = split(
      "-m* -g* -W[!lap]* -Wa[!,]* -Wl[!,]* -Wp[!,]* -std -stdlib -*rtlib -*unwindlib -*specs "
      "--target --sysroot --config --gcc-* --ld-path --param -T* -L* -I* -B* -a* "
      "-f*-prefix-map -f*-compilation-dir -fvisibility -flto* -fuse-ld -f*sanitize* -ffp-* "
      "-fdiagnostics-* -fmessage-length -fmax-errors -ferror-limit -f*-charset -fcf-protection "
      "-fexcess-precision -ftrivial-auto-var-init -fzero-call-used-regs -fstrict-* -falign-* "
      "-finline-limit -ftls-model -fpack-struct -fcallgraph-info -fprofile-* -f*-depth -f*-limit "
      "-f*-algorithm -f*-model -fabi-version -*Map -*script -*wrap -*entry -*undefined -*icf "
      "-*require-defined -*section-start -*sort-* -*hash-style -*rpath* -*soname -*dynamic-l* "
      "-*orphan-handling -*unresolved-symbols -*exclude-libs -*implib -*just-symbols "
      "-*library* -*compress-debug-sections -*dependency-file *-page-size stack-size",
      " ");
  return matches_any_glob(kOptions, assignment.substr(0, assignment.find('='))) ||
         matches_any_glob({"--build-id=[a-z]*"}, assignment);
}

// NAME=value, if `argument` gives a value that its option does not show to be non-sensitive.
std::vector<std::string> find_assignments(const ParsedArgument& argument) {
  if (argument.name == "-D")
    return argument.value.contains("=") ? std::vector<std::string>{argument.value}
                                        : std::vector<std::string>{};
  if (argument.words[0] == "--param" || argument.words[0] == "-mllvm") return {};
  static const std::regex defines("^(-D|--defsym=)");
  std::vector<std::string> assignments;
  for (const std::string& word : argument.words) {
    for (const std::string& piece :
         matches_glob("-W[lap],*", word) ? split(word, ",") : std::vector<std::string>{word}) {
      if (piece.contains("=") && !takes_non_sensitive_value(piece))
        assignments.push_back(std::regex_replace(piece, defines, ""));
    }
  }
  return assignments;
}

std::vector<std::string> filter_sensitive(const std::vector<std::string>& assignments,
                                          const SharedRules& rules) {
  std::vector<std::string> queries = assignments;
  // The rules know names as C spells them.
  for (std::string& query : queries) {
    std::replace(query.begin(), std::ranges::find(query, '='), '-', '_');
  }
  const std::vector<std::string> non_sensitive = rules.ask_each("is_non_sensitive", queries);
  std::vector<std::string> sensitive;
  for (std::size_t i = 0; i < assignments.size(); ++i) {
    if (non_sensitive[i].empty()) sensitive.push_back(assignments[i]);
  }
  return sensitive;
}

}  // namespace

std::vector<std::string> find_sensitive_values(const Arguments& flags, const SharedRules& rules) {
  std::vector<std::string> assignments;
  for (const ParsedArgument& argument : parse_arguments(flags)) {
    assignments.append_range(find_assignments(argument));
  }
  return filter_sensitive(assignments, rules);
}

ClassifiedFlags classify_flags(const Arguments& flags, const SharedRules& rules) {
  const std::vector<std::string> sensitive = find_sensitive_values(flags, rules);
  ClassifiedFlags classified;
  for (const ParsedArgument& argument : parse_arguments(flags)) {
    const std::vector<std::string> assignments = find_assignments(argument);
    const auto found = std::ranges::find_first_of(assignments, sensitive);
    if (found == assignments.end()) {
      classified.non_sensitive.append_range(argument.words);
    } else {
      classified.withheld.push_back((argument.name == "-D" ? "-D" : "") +
                                    found->substr(0, found->find('=') + 1));
    }
  }
  return classified;
}

}  // namespace smartest
