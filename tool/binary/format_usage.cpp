#include "binary/format_usage.h"

#include <algorithm>
#include <map>

#include "binary/call_arguments.h"

namespace smartest {
namespace {

bool is_in_newlib(const Symbol& symbol) {
  return symbol.input->from_library &&
         matches_any_glob({"lib[cg].a", "lib[cg]_nano.a"},
                          fs::path(split_archive_member(symbol.input->file).first).filename());
}

struct FormatFunction {
  std::optional<std::size_t> format_index;  // No value for an unrecognised variant.
  bool is_integer_only = false;
  bool is_wide = false;
};

// newlib's names have the form [_][v][f|s|sn|as|asn|d][i|w]printf[_r].
std::optional<FormatFunction> parse_function_name(std::string_view name, FormatFamily family) {
  static const std::map<std::string_view, std::size_t> format_indices{
      {"", 0}, {"f", 1}, {"s", 1}, {"as", 1}, {"d", 1}, {"sn", 2}, {"asn", 2}};
  const std::string_view stem = family == FormatFamily::printf ? "printf" : "scanf";
  const std::size_t stem_offset = name.find(stem);
  if (stem_offset == name.npos || name.ends_with("_float")) return std::nullopt;
  std::string_view prefix = name.substr(0, stem_offset);
  const std::string_view suffix = name.substr(stem_offset + stem.size());
  const bool is_reentrant = prefix.starts_with('_') && suffix == "_r";
  if (is_reentrant) prefix.remove_prefix(1);
  if (prefix.starts_with('v')) prefix.remove_prefix(1);
  FormatFunction function{.is_integer_only = prefix.ends_with('i'),
                          .is_wide = prefix.ends_with('w')};
  if (function.is_integer_only) prefix.remove_suffix(1);
  if (format_indices.contains(prefix) && (is_reentrant || suffix.empty())) {
    function.format_index = format_indices.at(prefix) + (is_reentrant ? 1 : 0);
  }
  return function;
}

std::optional<std::string_view> read_constant_string(const BinaryImage& image,
                                                     std::uint64_t address) {
  const InputSection* const input = image.find_input_section(address);
  for (const ElfFile::Section& section : image.elf.sections) {
    if (!section.loaded || !section.contains(address)) continue;
    // An output section is writable if any of its input sections is.
    if (section.writable() && (input == nullptr || input->content != Content::constants)) break;
    const std::string_view bytes = section.bytes.substr(address - section.address);
    return bytes.substr(0, bytes.find('\0'));
  }
  return std::nullopt;
}

class FormatTracer {
 public:
  FormatTracer(const BinaryImage& image, FormatFamily family) : image_(image), family_(family) {}

  FormatUsage analyze() {
    for (const Symbol& symbol : image_.symbols) {
      if (!symbol.function || !is_in_newlib(symbol)) continue;
      // Aliases, such as printf and iprintf in newlib-nano, share one symbol.
      std::optional<FormatFunction> function;
      for (const std::string& name : symbol.names) {
        if (!function || function->is_integer_only) function = parse_function_name(name, family_);
      }
      if (!function) continue;
      if (function->is_wide && !get_external_users(symbol).empty()) {
        usage_.wide_functions.insert(symbol.name());
      }
      trace_parameter(symbol, function->format_index, function->is_integer_only);
    }
    return usage_;
  }

 private:
  static Symbols get_external_users(const Symbol& callee) {
    Symbols users(std::from_range, callee.users);
    std::erase_if(users, [](const Symbol* user) { return is_in_newlib(*user); });
    return users;
  }

  // Adds every format that `callee` can receive as the parameter at `index`.
  void trace_parameter(const Symbol& callee, std::optional<std::size_t> index,
                       bool is_integer_only) {
    if (!visited_.emplace(&callee, index, is_integer_only).second) return;
    const bool has_unknown_callers = callee.address_taken || &callee == image_.get_entry_symbol() ||
                                     (image_.is_library() && callee.global);
    if (has_unknown_callers) add_unresolved_caller(callee, is_integer_only);
    for (const Symbol* caller : get_external_users(callee)) {
      if (!caller->function) continue;
      const auto calls = trace_call_arguments(image_, *caller);
      bool has_call = false;
      for (const CallSite& site : caller->code.calls) {
        if (site.callee != &callee) continue;
        has_call = true;
        const auto call = calls.find(site.address);
        add_argument(*caller, index && call != calls.end() ? call->second[*index] : std::nullopt,
                     is_integer_only);
      }
      // The reference is from code that was not decoded.
      if (!has_call && !has_unknown_callers) add_unresolved_caller(*caller, is_integer_only);
    }
  }

  void add_argument(const Symbol& caller, const ValueSet& argument, bool is_integer_only) {
    if (!argument) return add_unresolved_caller(caller, is_integer_only);
    for (const auto& [kind, value] : *argument) {
      if (kind == ValueSource::Kind::parameter) {
        trace_parameter(caller, value, is_integer_only);
      } else if (const auto format = kind == ValueSource::Kind::constant
                                         ? read_constant_string(image_, value)
                                         : std::nullopt) {
        usage_.add_format(*format, family_);
      } else {
        add_unresolved_caller(caller, is_integer_only);
      }
    }
  }

  void add_unresolved_caller(const Symbol& caller, bool is_integer_only) {
    usage_.unresolved_callers.insert(caller.name());
    usage_.may_use_float |= !is_integer_only;
  }

  const BinaryImage& image_;
  FormatFamily family_;
  FormatUsage usage_;
  std::set<std::tuple<const Symbol*, std::optional<std::size_t>, bool>> visited_;
};

}  // namespace

void FormatUsage::add_format(std::string_view format, FormatFamily family) {
  const auto is_one_of = [](char letter, std::string_view set) { return set.contains(letter); };
  const bool is_scanf = family == FormatFamily::scanf;
  for (std::size_t start = 0; (start = format.find('%', start)) != format.npos;) {
    const std::size_t length_start =
        format.find_first_not_of(is_scanf ? "0123456789$*'m" : "0123456789$*'.+-# ", start + 1);
    const std::size_t letter_index = format.find_first_not_of("hlLqjzt", length_start);
    if (letter_index == format.npos) return;
    const std::string_view options = format.substr(start, length_start - start);
    const std::string_view length = format.substr(length_start, letter_index - length_start);
    const char letter = format[letter_index];
    const bool is_float = is_one_of(letter, "aAeEfFgG");
    const bool has_c89_length = length.empty() || length == "h" || (length == "L" && is_float) ||
                                (length == "l" && !is_one_of(letter, "cs["));
    may_use_float |= is_float;
    if (!has_c89_length || options.find_first_of("$'m") != options.npos ||
        is_one_of(letter, "aAFCSm")) {
      extended_conversions.emplace(format.substr(start, letter_index + 1 - start));
    }
    start = letter_index + 1;
    // A scanset may contain '%', and ']' as its first member.
    if (is_scanf && letter == '[') {
      start = format.find(']', start + (format.substr(start).starts_with('^') ? 2 : 1));
    }
  }
}

FormatUsage analyze_format_usage(const BinaryImage& image, FormatFamily family) {
  return FormatTracer(image, family).analyze();
}

}  // namespace smartest
