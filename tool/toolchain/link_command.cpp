#include "toolchain/link_command.h"

#include <algorithm>
#include <utility>

#include "support/files.h"

namespace smartest {
namespace {

constexpr std::string_view kLinkerList = "-Wl,";

// Long options of GNU ld, gold and lld that name a file. Each takes one dash or two, and its
// argument after `=` or as the next word.
const std::vector<std::string> kSideOutputOptions = {"Map",
                                                     "dependency-file",
                                                     "out-implib",
                                                     "print-archive-stats",
                                                     "print-symbol-counts",
                                                     "print-symbol-order",
                                                     "why-extract",
                                                     "reproduce",
                                                     "time-trace-file",
                                                     "opt-remarks-filename",
                                                     "lto-obj-path",
                                                     "thinlto-cache-dir"};
const std::vector<std::string> kSymbolSourceOptions = {"just-symbols", "in-implib"};

// Recognises some long options and their arguments, as a command's pieces go by.
class LongOptions {
 public:
  explicit LongOptions(const std::vector<std::string>& names) : names_(names) {}

  // Where in this piece an argument starts, or npos if it has none.
  std::size_t find_argument_start(const std::string& piece) {
    if (std::exchange(argument_follows_, false)) return 0;
    if (!piece.starts_with('-')) return std::string::npos;
    const std::size_t start = piece.starts_with("--") ? 2 : 1;
    const std::size_t equals = piece.find('=');
    if (!std::ranges::contains(names_, std::string_view(piece).substr(0, equals).substr(start))) {
      return std::string::npos;
    }
    option_ = piece;
    argument_follows_ = equals == std::string::npos;
    return argument_follows_ ? std::string::npos : equals + 1;
  }

  const std::string& option() const { return option_; }

 private:
  const std::vector<std::string>& names_;
  std::string option_;
  bool argument_follows_ = false;
};

std::vector<LinkValue> find_long_option_values(const Arguments& command,
                                               const std::vector<std::string>& names) {
  LongOptions options(names);
  std::vector<LinkValue> values;
  for (std::size_t word = 0; word < command.size(); ++word) {
    for (const std::string& piece : unwrap_linker_argument(command[word])) {
      if (const std::size_t start = options.find_argument_start(piece);
          start != std::string::npos) {
        values.push_back({options.option(), piece.substr(start), word});
      }
    }
  }
  return values;
}

}  // namespace

std::vector<std::string> unwrap_linker_argument(const std::string& word) {
  if (word == "-Xlinker") return {};
  return word.starts_with(kLinkerList) ? split(word.substr(kLinkerList.size()), ",")
                                       : std::vector<std::string>{word};
}

Arguments edit_link(const Arguments& command, const LinkEdit& edit) {
  std::vector<std::string> edited;
  for (std::size_t i = 0; i < command.size(); ++i) {
    if (command[i].starts_with(kLinkerList)) {
      std::vector<std::string> pieces = unwrap_linker_argument(command[i]);
      for (std::string& piece : pieces) piece = edit(piece, true);
      std::erase(pieces, "");
      if (!pieces.empty()) edited.push_back(std::string(kLinkerList) + join(pieces, ","));
      continue;
    }
    const bool wrapped = command[i] == "-Xlinker" && i + 1 < command.size();
    if (wrapped) ++i;
    const std::string word = edit(command[i], wrapped);
    if (word.empty() && !command[i].empty()) continue;
    if (wrapped) edited.emplace_back("-Xlinker");
    edited.push_back(word);
  }
  return edited;
}

bool uses_gold_linker(const Arguments& command) {
  bool is_gold = false;
  for (const std::string& argument : command) {
    if (!argument.starts_with("-fuse-ld=") && !argument.starts_with("--ld-path=")) continue;
    const fs::path linker = argument.substr(argument.find('=') + 1);
    is_gold = linker.filename() == "gold" || linker.extension() == ".gold";
  }
  return is_gold;
}

std::vector<LinkValue> find_link_values(const Arguments& command, const std::string& letter,
                                        const std::string& name) {
  std::vector<LinkValue> values;
  std::string waiting;  // An option whose value is the next piece.
  for (std::size_t word = 0; word < command.size(); ++word) {
    for (const std::string& piece : unwrap_linker_argument(command[word])) {
      if (!waiting.empty()) {
        values.push_back({waiting, piece, word});
        waiting.clear();
      } else if (piece == letter || piece == name) {
        waiting = piece;
      } else if (piece.starts_with(name + "=")) {
        values.push_back({piece, piece.substr(name.size() + 1), word});
      } else if (piece.starts_with(letter)) {
        values.push_back({piece, piece.substr(letter.size()), word});
      }
    }
  }
  return values;
}

std::vector<LinkValue> find_link_side_outputs(const Arguments& command) {
  return find_long_option_values(command, kSideOutputOptions);
}

std::vector<std::string> redirect_side_outputs(
    const Arguments& command, const std::function<std::string(const std::string&)>& rename) {
  LongOptions options(kSideOutputOptions);
  return edit_link(command, [&](const std::string& piece, bool) {
    const std::size_t start = options.find_argument_start(piece);
    if (start == std::string::npos) return piece;
    return piece.substr(0, start) + rename(piece.substr(start));
  });
}

std::vector<LinkValue> find_link_symbol_sources(const Arguments& command) {
  std::vector<LinkValue> values = find_long_option_values(command, kSymbolSourceOptions);
  std::ranges::move(find_link_values(command, "-R", "-R"), std::back_inserter(values));
  // Clang's -Rpass... asks for remarks.
  std::erase_if(values, [&](auto& found) { return command[found.word].starts_with("-Rpass"); });
  std::ranges::stable_sort(values, {}, &LinkValue::word);
  return values;
}

}  // namespace smartest
