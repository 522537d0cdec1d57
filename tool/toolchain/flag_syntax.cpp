#include "toolchain/flag_syntax.h"

#include <algorithm>
#include <string_view>

namespace smartest {
namespace {

// Where a flag's argument stands.
enum class Takes : std::uint8_t {
  kNothing,
  kAttached,        // -fdump-tree-all
  kNext,            // -target thumbv7m
  kAttachedOrNext,  // -Ix, -I x
  kEqualsOrNext,    // --sysroot=x, --sysroot x
};

struct FlagGroup {
  FlagRole role;
  Takes takes;
  std::string_view names;
};

// The longest name that fits a word wins. A flag with no row takes nothing and has no role.
constexpr FlagGroup kFlagGroups[] = {
    {FlagRole::kOutput, Takes::kAttachedOrNext, "-o"},
    {FlagRole::kLanguage, Takes::kAttachedOrNext, "-x"},

    {FlagRole::kMachine, Takes::kAttached, "-m --target= --gcc-toolchain= --gcc-install-dir="},
    {FlagRole::kMachine, Takes::kNext, "-target"},
    {FlagRole::kMachine, Takes::kAttachedOrNext, "-B"},
    {FlagRole::kMachine, Takes::kEqualsOrNext, "-specs --specs --sysroot --config"},

    {FlagRole::kPreprocessor, Takes::kAttachedOrNext,
     "-D -U -I -include -imacros -isystem -isystem-after -iquote -idirafter -iprefix -iwithprefix "
     "-iwithprefixbefore -iwithsysroot -isysroot -imultilib -imultiarch -cxx-isystem "
     "-stdlib++-isystem"},
    {FlagRole::kPreprocessor, Takes::kEqualsOrNext,
     "--include --imacros --define-macro --undefine-macro --include-directory --embed-dir"},
    {FlagRole::kPreprocessor, Takes::kNext, "-Xpreprocessor -include-pch"},
    {FlagRole::kPreprocessor, Takes::kAttached, "-Wp,"},
    {FlagRole::kPreprocessor, Takes::kNothing,
     "-nostdinc -nostdinc++ -nostdlibinc -nobuiltininc -undef -H"},

    {FlagRole::kDependencies, Takes::kNothing, "-MD -MMD -MP -MG -MV"},
    {FlagRole::kDependencies, Takes::kAttached, "-fdeps-"},
    {FlagRole::kDependencies, Takes::kAttachedOrNext, "-MF -MT -MQ"},

    {FlagRole::kSideFile, Takes::kAttached,
     "-save-temps --save-temps -save-stats -fopt-info -fdump- -foptimization-record-file= "
     "-ftime-trace= -fproc-stat-report= -fdiagnostics-add-output="},
    {FlagRole::kSideFile, Takes::kAttachedOrNext, "-MJ"},
    {FlagRole::kSideFile, Takes::kEqualsOrNext,
     "-aux-info -serialize-diagnostics --serialize-diagnostics"},
    {FlagRole::kSideFile, Takes::kNext, "-dumpdir -dumpbase -dumpbase-ext"},

    {FlagRole::kBesideOutput, Takes::kNothing, "-fstack-usage -ftime-trace -ftest-coverage"},
    {FlagRole::kBesideOutput, Takes::kAttached,
     "-fcallgraph-info -fsave-optimization-record -gsplit-dwarf"},

    {FlagRole::kLinker, Takes::kAttached, "-Wl,"},
    {FlagRole::kLinker, Takes::kNext, "-Xlinker -e -u -rpath -Ttext -Tdata -Tbss"},
    {FlagRole::kLinker, Takes::kAttachedOrNext, "-L -l -T -z"},

    {FlagRole::kOther, Takes::kAttached, "-O -Wa,"},
    {FlagRole::kOther, Takes::kEqualsOrNext, "--param -mllvm -resource-dir"},
    {FlagRole::kOther, Takes::kNext, "-Xassembler -Xclang -Xanalyzer -wrapper -ivfsoverlay"},
};

// Options of the preprocessor and the assembler that write a file, within -Wp, and -Wa, lists.
struct ListedFlag {
  std::string_view list;
  const char* glob;
  FlagRole role;
  bool takes_next;
};

constexpr ListedFlag kListedFlags[] = {
    {"-Wp,", "-MD", FlagRole::kDependencies, true},
    {"-Wp,", "-MMD", FlagRole::kDependencies, true},
    {"-Wp,", "-M[FTQ]", FlagRole::kDependencies, true},
    {"-Wp,", "-M*", FlagRole::kDependencies, false},
    {"-Wa,", "--MD", FlagRole::kSideFile, true},
    {"-Wa,", "-a*", FlagRole::kSideFile, false},
};

struct FlagRow {
  std::string name;
  FlagRole role;
  Takes takes;

  bool matches(const std::string& word) const {
    if (!word.starts_with(name)) return false;
    if (word.size() == name.size()) return true;
    return takes == Takes::kAttached || takes == Takes::kAttachedOrNext ||
           (takes == Takes::kEqualsOrNext && word[name.size()] == '=');
  }
};

const FlagRow* find_row(const std::string& word) {
  static const std::vector<FlagRow> kLongestFirst = [] {
    std::vector<FlagRow> rows;
    for (const auto& [role, takes, names] : kFlagGroups) {
      for (const std::string& name : split(names, " ")) rows.push_back({name, role, takes});
    }
    std::ranges::stable_sort(rows, std::greater(), [](auto& row) { return row.name.size(); });
    return rows;
  }();
  const auto found =
      std::ranges::find_if(kLongestFirst, [&](auto& row) { return row.matches(word); });
  return found == kLongestFirst.end() ? nullptr : &*found;
}

// Reads the argument that starts at command[at], and moves `at` past it.
ParsedArgument read_argument(const Arguments& command, std::size_t& at) {
  const std::string& word = command[at++];
  if (!word.starts_with('-') || word == "-") return {{word}, "", word, FlagRole::kOperand};
  const FlagRow* row = find_row(word);
  if (row == nullptr) return {{word}, word};
  ParsedArgument argument{{word}, row->name, word.substr(row->name.size()), row->role};
  const bool may_take_next = row->takes != Takes::kNothing && row->takes != Takes::kAttached;
  if (argument.value.empty() && may_take_next && at < command.size()) {
    argument.value = argument.words.emplace_back(command[at++]);
  } else if (row->takes == Takes::kEqualsOrNext) {
    argument.value.erase(0, 1);
  }
  return argument;
}

// CMake gives Clang a precompiled header as "-Xclang -include-pch -Xclang <file>".
void read_front_end_flag(const Arguments& command, std::size_t& at, ParsedArgument& argument) {
  const FlagRow* row = find_row(argument.value);
  if (row == nullptr || (row->role != FlagRole::kPreprocessor && row->name != "-mllvm")) return;
  argument.role = row->role;
  if (argument.value == row->name && row->takes != Takes::kNothing && at + 1 < command.size() &&
      command[at] == "-Xclang") {
    argument.words.insert(argument.words.end(), {command[at], command[at + 1]});
    at += 2;
  }
}

std::vector<ParsedArgument> split_by_role(const ParsedArgument& list) {
  const std::vector<std::string> pieces = split(list.value, ",");
  std::vector<ParsedArgument> parts;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto* listed = std::ranges::find_if(kListedFlags, [&](const ListedFlag& flag) {
      return flag.list == list.name && matches_glob(flag.glob, pieces[i]);
    });
    const bool is_listed = listed != std::end(kListedFlags);
    const FlagRole role = is_listed ? listed->role : list.role;
    std::string text = pieces[i];
    if (is_listed && listed->takes_next && i + 1 < pieces.size()) text += "," + pieces[++i];
    if (parts.empty() || parts.back().role != role) {
      parts.push_back({{}, list.name, text, role});
    } else {
      parts.back().value += "," + text;
    }
  }
  if (parts.size() <= 1) {
    return {{list.words, list.name, list.value, parts.empty() ? list.role : parts[0].role}};
  }
  for (ParsedArgument& part : parts) part.words = {part.name + part.value};
  return parts;
}

template <typename Predicate>
std::vector<std::string> filter_by_role(const Arguments& command, const Predicate& is_selected) {
  std::vector<std::string> words;
  for (const ParsedArgument& argument : parse_arguments(command)) {
    if (is_selected(argument.role)) words.append_range(argument.words);
  }
  return words;
}

}  // namespace

std::vector<ParsedArgument> parse_arguments(const Arguments& command) {
  std::vector<ParsedArgument> arguments;
  for (std::size_t at = 0; at < command.size();) {
    ParsedArgument argument = read_argument(command, at);
    if (argument.name == "-Xclang") read_front_end_flag(command, at, argument);
    if (argument.name == "-Wp," || argument.name == "-Wa,") {
      std::ranges::move(split_by_role(argument), std::back_inserter(arguments));
    } else {
      arguments.push_back(std::move(argument));
    }
  }
  return arguments;
}

Arguments get_machine_flags(const Arguments& command) {
  return filter_by_role(command, [](FlagRole role) { return role == FlagRole::kMachine; });
}

Arguments remove_side_file_flags(const Arguments& command) {
  return filter_by_role(command, [](FlagRole role) {
    return role != FlagRole::kDependencies && role != FlagRole::kSideFile;
  });
}

Arguments remove_preprocessor_flags(const Arguments& command) {
  return filter_by_role(command, [](FlagRole role) {
    return role != FlagRole::kDependencies && role != FlagRole::kPreprocessor;
  });
}

bool enables_lto(const Arguments& command) {
  const auto last = std::find_if(command.rbegin(), command.rend(), [](const std::string& flag) {
    return flag == "-flto" || flag.starts_with("-flto=") || flag == "-fno-lto";
  });
  return last != command.rend() && *last != "-fno-lto";
}

std::vector<std::string> get_optimisation_levels(const Arguments& command) {
  std::vector<std::string> levels;
  for (const ParsedArgument& argument : parse_arguments(command)) {
    if (argument.name == "-O") levels.push_back(argument.words[0]);
  }
  return levels;
}

}  // namespace smartest
