#include "lockfile/cmake_syntax.h"

#include <format>
#include <utility>

#include "support/error.h"

namespace smartest {
namespace {

class CMakeReader {
 public:
  explicit CMakeReader(std::string_view text) : text_(text) {
    if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
  }

  std::vector<CMakeCall> calls() {
    std::vector<CMakeCall> calls;
    while (skip_blanks()) {
      CMakeCall& call = calls.emplace_back();
      call.line = line_;
      call.command = to_lower(until(kWordEnds));
      skip_blanks();
      expect('(');
      while (skip_blanks() && !next_is_any("()")) call.arguments.push_back(argument());
      expect(')');
    }
    return calls;
  }

 private:
  static constexpr std::string_view kWordEnds = " \t\r\n()#\"";

  bool next_is_any(std::string_view letters) const {
    return !text_.empty() && letters.contains(text_.substr(0, 1));
  }

  char take() {
    const char letter = text_.front();
    text_.remove_prefix(1);
    if (letter == '\n') ++line_;
    return letter;
  }

  void expect(char letter) {
    if (!text_.starts_with(letter)) throw Error("line {} lacks a {}", line_, letter);
    take();
  }

  // False at the end of the text.
  bool skip_blanks() {
    for (bool in_comment = false; !text_.empty() && (in_comment || next_is_any(" \t\r\n#"));) {
      const char letter = take();
      in_comment = letter == '#' || (in_comment && letter != '\n');
    }
    return !text_.empty();
  }

  std::string until(std::string_view ends) {
    std::string word;
    while (!text_.empty() && !next_is_any(ends)) {
      const char letter = take();
      word += letter == '\\' && !text_.empty() ? unescaped(take()) : letter;
    }
    return word;
  }

  static char unescaped(char letter) {
    return letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter;
  }

  std::string argument() {
    if (!next_is_any("\"")) return until(kWordEnds);
    take();
    std::string word = until("\"");
    expect('"');
    return word;
  }

  std::string_view text_;
  int line_ = 1;
};

}  // namespace

std::string cmake_escape(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\\"$@\n\r").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter == '\n' ? 'n' : letter == '\r' ? 'r' : letter;
  }
  return escaped;
}

std::string cmake_arguments(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    text += std::format(" \"{}\"", replace_all(cmake_escape(word), ";", "\\;"));
  }
  return text;
}

std::vector<CMakeCall> parse_cmake(std::string_view text) {
  return CMakeReader(text).calls();
}

}  // namespace smartest
