#include "source/features.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "toolchain/compiler.h"

namespace smartest {

namespace {

// The flags that affect parsing. The others may be specific to GCC.
Arguments get_parsing_flags(Arguments arguments) {
  static const std::vector<std::string> kFlagsWithValue = {"-D",       "-U",      "-I",
                                                           "-isystem", "-iquote", "-idirafter"};
  static const std::vector<std::string> kStandaloneFlags = split(
      "-D?* -U?* -I?* -isystem?* -iquote?* -idirafter?* -O[0-3sz] -ansi -pthread -ffreestanding "
      "-f*signed-char -f*short-enums -f*short-wchar -f*exceptions -f*rtti -fms-extensions "
      "-f*gnu89-inline -f*char8_t",
      " ");
  std::erase(arguments, "-Xclang");
  Arguments flags;
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string& flag = arguments[i];
    const bool has_next = i + 1 < arguments.size();
    if (has_next && std::ranges::contains(kFlagsWithValue, flag)) {
      flags.insert(flags.end(), {flag, arguments[++i]});
    } else if (has_next && (flag == "-include" || flag == "-imacros")) {
      // Bypasses Clang's driver, which would load another compiler's precompiled header instead.
      flags.insert(flags.end(), {"-Xclang", flag, "-Xclang", arguments[++i]});
    } else if (flag.starts_with("-std=")) {
      // The drafts' names are the ones that every libclang knows.
      flags.push_back(replace_all(replace_all(flag, "++23", "++2b"), "23", "2x"));
    } else if (matches_any_glob(kStandaloneFlags, flag)) {
      flags.push_back(flag);
    }
  }
  return flags;
}

bool is_cxx_source(const Command& compile, const fs::path& source) {
  const auto language = std::ranges::find(compile.arguments, "-x");
  if (compile.arguments.end() - language > 1) return language[1].starts_with("c++");
  return source.extension() != ".c";
}

// libclang has its own stddef.h, limits.h and intrinsics, and cannot parse another compiler's.
bool has_builtin_headers(const fs::path& directory) {
  return fs::exists(directory / "varargs.h") || fs::exists(directory / "syslimits.h");
}

// The target and the system's include paths, from the output of the compiler's -v.
Arguments parse_target_flags(const std::string& verbose_output) {
  Arguments flags = {"-nostdlibinc"};
  bool in_search_list = false;
  for (const std::string& line : split(verbose_output, "\r\n")) {
    const std::string_view text = trim(line);
    if (text.starts_with("Target: ")) flags.push_back(replace_all(line, "Target: ", "--target="));
    if (text == "End of search list.") break;
    if (in_search_list && !has_builtin_headers(text)) {
      flags.insert(flags.end(), {"-idirafter", std::string(text)});
    }
    in_search_list |= text.starts_with("#include <...>");
  }
  return flags;
}

Arguments query_target_flags(const Command& compile, const std::string& language) {
  Command query{{compile.arguments.at(0)}, compile.directory, compile.environment};
  query.environment.emplace_back("LC_ALL=C");
  query.arguments.append_range(get_machine_flags(compile.arguments));
  for (const std::string& flag : compile.arguments) {
    if (flag.starts_with("-nostdinc") || flag.starts_with("-stdlib=")) {
      query.arguments.push_back(flag);
    }
  }
  query.arguments.insert(query.arguments.end(),
                         {"-v", "-fsyntax-only", "-x", language, "/dev/null"});

  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::vector<std::string>> flags_by_query;
  const std::scoped_lock lock(mutex);
  std::vector<std::string>& flags = flags_by_query[query.arguments];
  if (flags.empty()) flags = parse_target_flags(run(query).output);
  return flags;
}

SourceFeatures parse_feature_table(const std::string& table) {
  constexpr std::ptrdiff_t kLabelColumnCount = 3;
  SourceFeatures features;
  for (const std::string& line : split(table, "\n")) {
    const std::vector<std::string> cells = split(line, "\t");
    if (std::ssize(cells) <= kLabelColumnCount) continue;
    const std::vector<std::string> columns(cells.begin() + kLabelColumnCount, cells.end());
    if (features.names.empty()) {
      features.names = columns;
      continue;
    }
    std::vector<double> values;
    values.reserve(columns.size());
    for (const std::string& cell : columns) values.push_back(std::stod(cell));
    if (features.file.empty()) {
      features.file = values;
    } else {
      features.functions.push_back({cells[0], cells[1], cells[2] == "1", values});
    }
  }
  return features;
}

}  // namespace

std::optional<SourceFeatures> extract_source_features(const Command& compile,
                                                      const fs::path& source,
                                                      std::string* failure_reason) {
  const std::string language = is_cxx_source(compile, source) ? "c++" : "c";
  Command portable{{get_helper_program("smartest-features"), source, "-x", language, "-w",
                    "-ferror-limit=0", language == "c" ? "-std=gnu17" : "-std=gnu++17"},
                   compile.directory};
  portable.arguments.append_range(get_parsing_flags(compile.arguments));
  portable.arguments.append_range(query_target_flags(compile, language));
  Command exact = portable;
  for (const std::string& flag : get_machine_flags(compile.arguments)) {
    if (flag.starts_with("-m")) exact.arguments.push_back(flag);
  }

  constexpr int kFlagsRejected = 2;  // As for a processor that only GCC knows.
  ProcessResult result = run(exact);
  if (result.code == kFlagsRejected) result = run(portable);
  if (result.ok()) return parse_feature_table(result.output);
  if (failure_reason != nullptr)
    *failure_reason = result.output.empty() ? "libclang crashed" : trim(result.output);
  return std::nullopt;
}

Arguments make_analysis_command(const std::string& mode, const Command& compile,
                                const std::string& language, const fs::path& preprocessed) {
  Arguments command{get_helper_program("smartest-features"),
                    mode,
                    preprocessed,
                    "-x",
                    language,
                    "-undef",
                    "-w",
                    "-ferror-limit=0",
                    language == "c" ? "-std=gnu23" : "-std=gnu++23"};
  for (const std::string& flag : query_target_flags(compile, language)) {
    if (flag.starts_with("--target=")) command.push_back(flag);
  }
  return command;
}

std::vector<Declaration> read_outline(const std::string& output) {
  std::vector<Declaration> declarations;
  for (const std::string& line : split(output, "\n")) {
    const std::vector<std::string> cells = split(line, "\t");
    if (cells.size() < 4) continue;
    Declaration next{static_cast<Declaration::Kind>(std::stoi(cells[0])),
                     std::stoul(cells[1]),
                     std::stoul(cells[2]),
                     std::stoul(cells[3]),
                     {cells.begin() + 4, cells.end()}};
    // `typedef struct {...} t;` and `int a, b;` are each two for libclang, and one piece of text.
    while (!declarations.empty() && next.begin < declarations.back().end) {
      const Declaration& last = declarations.back();
      if (last.kind != Declaration::Kind::kInterface) next.kind = Declaration::Kind::kOther;
      next.begin = std::min(next.begin, last.begin);
      next.end = std::max(next.end, last.end);
      next.names.append_range(last.names);
      declarations.pop_back();
    }
    declarations.push_back(std::move(next));
  }
  return declarations;
}

}  // namespace smartest
