#include "source/source_reducer.h"

#include <algorithm>
#include <unordered_map>

namespace smartest {
namespace {

bool is_identifier_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' ||
         character == '$';
}

template <typename Visit>
void for_each_identifier(std::string_view text, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && is_identifier_character(text[end]);) ++end;
    if (end > begin) visit(text.substr(begin, end - begin));
  }
}

// What may stand between declarations without belonging to the next.
bool is_blank(std::string_view gap) {
  return std::ranges::all_of(split(gap, "\n"), [](const std::string& line) {
    return line.starts_with('#') || std::ranges::all_of(split(line, " \t;"), [](auto& identifier) {
             return identifier == "__extension__";
           });
  });
}

}  // namespace

SourceReducer::SourceReducer(std::string text, std::vector<Declaration> outline)
    : text_(std::move(text)), outline_(std::move(outline)) {
  const std::string_view source_text = text_;
  std::size_t previous_end = 0;
  for (std::size_t i = 0; i < outline_.size(); ++i) {
    Declaration& declaration = outline_[i];
    // libclang's extent stops before attributes that follow, and before the semicolon.
    const std::size_t next = i + 1 < outline_.size() ? outline_[i + 1].begin : source_text.size();
    if (!declaration.has_body())
      declaration.end = std::min(
          next, std::min(source_text.find(';', declaration.end), source_text.size() - 1) + 1);
    // libclang has skipped something there that it could not read.
    if (!is_blank(source_text.substr(previous_end, declaration.begin - previous_end))) {
      declaration.begin = previous_end;
      if (!declaration.has_body()) declaration.kind = Declaration::Kind::kOther;
    }
    previous_end = declaration.end;
    const std::string_view piece =
        source_text.substr(declaration.begin, declaration.end - declaration.begin);
    if (declaration.has_body()) {
      Names& references = references_[declaration.names.at(0)];
      for_each_identifier(piece.substr(declaration.body - declaration.begin),
                          [&](std::string_view identifier) { references.emplace(identifier); });
      if (declaration.kind == Declaration::Kind::kStaticFunction)
        statics_.insert(declaration.names[0]);
    } else if (piece.contains("\"") &&
               (piece.contains("alias") || piece.contains("ifunc") || declaration.names.empty())) {
      declaration.kind = Declaration::Kind::kOther;
      for_each_identifier(piece.substr(piece.find('"')),
                          [&](std::string_view identifier) { aliased_.emplace(identifier); });
    }
  }
}

SourceReducer::Names SourceReducer::find_reachable_functions(const Names& roots) const {
  Names reached;
  std::vector<std::string> pending(roots.begin(), roots.end());
  pending.insert(pending.end(), aliased_.begin(), aliased_.end());
  while (!pending.empty()) {
    const auto function = references_.find(pending.back());
    pending.pop_back();
    if (function != references_.end() && reached.insert(function->first).second)
      pending.insert(pending.end(), function->second.begin(), function->second.end());
  }
  return reached;
}

bool SourceReducer::is_static(const std::string& function) const {
  return statics_.contains(function);
}

std::string SourceReducer::keep_functions(const Names& functions) const {
  const std::string_view source_text = text_;
  std::vector<std::string_view> pieces;
  std::unordered_multimap<std::string_view, std::size_t> declarations_by_name;
  std::vector<std::size_t> pending;
  for (const Declaration& declaration : outline_) {
    const bool drops_body = declaration.has_body() && !functions.contains(declaration.names[0]);
    if (!drops_body && declaration.kind != Declaration::Kind::kInterface)
      pending.push_back(pieces.size());
    for (const std::string& name : declaration.names)
      declarations_by_name.emplace(name, pieces.size());
    pieces.push_back(source_text.substr(
        declaration.begin, (drops_body ? declaration.body : declaration.end) - declaration.begin));
  }
  std::vector<bool> kept(pieces.size());
  while (!pending.empty()) {
    const std::size_t next = pending.back();
    pending.pop_back();
    if (kept[next]) continue;
    kept[next] = true;
    for_each_identifier(pieces[next], [&](std::string_view identifier) {
      for (auto [declarer, end] = declarations_by_name.equal_range(identifier); declarer != end;
           ++declarer)
        pending.push_back(declarer->second);
      declarations_by_name.erase(identifier);
    });
  }
  std::string reduced_text;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::string_view gap = source_text.substr(copied, outline_[i].begin - copied);
    if (gap.contains("#"))
      (reduced_text += replace_all(std::string(gap), "__extension__", "")) += '\n';
    if (kept[i])
      (reduced_text += pieces[i]) +=
          outline_[i].begin + pieces[i].size() < outline_[i].end ? ";\n" : "\n";
    copied = outline_[i].end;
  }
  return reduced_text.append(source_text.substr(copied));
}

}  // namespace smartest
