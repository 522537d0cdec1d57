#include "report/redactor.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <set>

namespace smartest {
namespace {

// Shorter values, such as 1 or ON, are in every sentence by chance.
constexpr std::size_t min_value_length = 4;

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::vector<std::string> split_words(std::string text) {
  std::ranges::replace_if(text, std::not_fn(is_word_letter), ' ');
  return split(text, " ");
}

// Where a word of a shell command ends, if it starts inside `quote` (or 0 for none).
std::size_t find_shell_word_end(std::string_view text, std::size_t end, char quote) {
  for (; end < text.size() && text[end] != '\n'; ++end) {
    const char letter = text[end];
    if (letter == ' ' && quote == 0) break;
    if (letter == '\\' && quote != '\'') {
      ++end;
    } else if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    }
  }
  return std::min(end, text.size());
}

class Redactor {
 public:
  Redactor(const std::vector<std::string>& values, std::set<std::string> public_names)
      : public_names_(std::move(public_names)) {
    for (const std::string& value : values) {
      // A compiler shows a string without the quotes and escapes that the command line needed.
      const std::string unescaped = replace_all(replace_all(value, "\\\"", "\""), "\\\\", "\\");
      for (const std::string& spelling : {value, unescaped}) {
        std::vector<std::string> pieces = split(spelling, "\n;\"");
        pieces.push_back(spelling);
        for (const std::string& piece : pieces) add_phrase(std::string(trim(piece)));
      }
      for (const std::string& word : split_words(value)) {
        if (!public_names_.contains(word)) add_quoted(word);
      }
    }
  }

  // All matches are marked before any is replaced, since they may overlap.
  std::string redact(const std::string& text) const {
    std::vector<bool> hidden(text.size());
    const auto mark = [&](std::size_t begin, std::size_t end) {
      for (; begin < end; ++begin) hidden[begin] = true;
    };
    for (const auto& [phrase, margin] : phrases_) {
      for (auto at = text.find(phrase); at != text.npos; at = text.find(phrase, at + 1)) {
        if (!is_within_public_name(text, at, at + phrase.size()))
          mark(at + margin.first, at + phrase.size() - margin.second);
      }
    }
    for (auto at = text.find("-D"); at != text.npos; at = text.find("-D", at + 1)) {
      const char before = at == 0 ? ' ' : text[at - 1];
      std::size_t equals = at + 2;
      while (equals < text.size() && (is_word_letter(text[equals]) || text[equals] == ':'))
        ++equals;
      if (is_word_letter(before) || equals == text.size() || text[equals] != '=') continue;
      // These are Smartest's launcher directives.
      if (matches_any_glob({"SMARTEST_FUNCTION_*", "SMARTEST_INLINE_*", "SMARTEST_PASSES"},
                           text.substr(at + 2, equals - at - 2)))
        continue;
      const char quote = before == '"' || before == '\'' ? before : '\0';
      mark(equals + 1, find_shell_word_end(text, equals + 1, quote));
    }
    std::string redacted;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (!hidden[i]) {
        redacted += text[i];
      } else if (i == 0 || !hidden[i - 1]) {
        redacted += "<hidden>";
      }
    }
    return redacted;
  }

 private:
  // The report shows such a symbol or file anyway.
  bool is_within_public_name(const std::string& text, std::size_t begin, std::size_t end) const {
    const auto is_public = [&](std::string_view punctuation) {
      const auto belongs = [&](char one) {
        return is_word_letter(one) || punctuation.contains(one);
      };
      std::size_t first = begin;
      std::size_t last = end;
      while (first > 0 && belongs(text[first - 1])) --first;
      while (last < text.size() && belongs(text[last])) ++last;
      return public_names_.contains(text.substr(first, last - first));
    };
    return is_public("") || is_public("/.-");
  }

  void add_phrase(const std::string& phrase) {
    if (phrase.empty() || public_names_.contains(phrase)) return;
    if (phrase.size() < min_value_length) return add_quoted(phrase);
    const std::string escaped = replace_all(replace_all(phrase, "\\", "\\\\"), "\"", "\\\"");
    for (const std::string& spelling :
         {phrase, escaped, replace_all(phrase, "'", "'\\''"), replace_all(phrase, " ", "\\ "),
          replace_all(escaped, "$", "\\$")}) {
      phrases_[spelling] = {0, 0};
    }
  }

  void add_quoted(const std::string& word) {
    using Quotes = std::pair<std::string_view, std::string_view>;
    for (const auto& [open, close] : {Quotes{"'", "'"}, {"\"", "\""}, {"`", "'"}, {"‘", "’"}}) {
      phrases_.try_emplace(std::string(open).append(word).append(close), open.size(), close.size());
    }
  }

  std::set<std::string> public_names_;
  // What to look for, and how much of its start and end is only quotes that stay.
  std::map<std::string, std::pair<std::size_t, std::size_t>> phrases_;
};

std::set<std::string> collect_public_names(const Report& report) {
  std::set<std::string> names{report.target, report.strategy, report.scope, report.objective};
  const auto add = [&](const std::vector<std::string>& words) {
    names.insert(words.begin(), words.end());
  };
  add(report.allow);
  add(report.link_flags);
  for (const auto& file : report.files) {
    add({file.target, fs::path(file.name).filename()});
    if (!file.name.starts_with('/')) names.insert(file.name);
    add(file.flags);
    for (const auto& symbol : file.symbols) names.insert(symbol.name);
  }
  for (const auto& rejected : report.refusals) add(split(rejected.flags, " "));
  return names;
}

}  // namespace

std::string redact_text(const std::string& text, const std::vector<std::string>& values) {
  return Redactor(values, {}).redact(text);
}

void redact_report(Report& report, const std::vector<std::string>& values) {
  const Redactor in_text(values, collect_public_names(report));
  const Redactor in_flags({}, {});
  const auto redact_free_text = [&](std::string& text) { text = in_text.redact(text); };
  const auto redact_flag = [&](std::string& flag) { flag = in_flags.redact(flag); };
  // The start of an absolute path may be a variable's value, such as where an SDK is.
  const auto redact_path = [&](std::string& path) {
    if (path.starts_with('/')) redact_free_text(path);
  };

  redact_free_text(report.search_skipped_reason);
  std::ranges::for_each(report.notes, redact_free_text);
  std::ranges::for_each(report.link_flags, redact_flag);
  for (auto& file : report.files) {
    redact_path(file.name);
    redact_free_text(file.remark);
    std::ranges::for_each(file.flags, redact_flag);
  }
  for (auto& worth : report.worth) {
    redact_flag(worth.flag);
    redact_path(worth.file);
  }
  for (auto& rejected : report.refusals) {
    redact_flag(rejected.flags);
    redact_path(rejected.file);
    redact_free_text(rejected.reason);
    redact_free_text(rejected.remedy);
  }
  for (auto& estimate : report.classes_off) redact_free_text(estimate.remark);
  for (auto& depth : report.stack_depths) redact_free_text(depth.remark);
  if (report.recipe) redact_free_text(report.recipe->broken);
  if (report.execution) {
    redact_free_text(report.execution->why_not_run);
    redact_free_text(report.execution->remark);
  }
}

}  // namespace smartest
