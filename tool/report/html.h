#pragma once

#include <format>
#include <string>
#include <string_view>
#include <type_traits>

namespace smartest {

// Markup. It is made only by html(), which escapes every argument that is not markup already, so
// a path or a symbol cannot reach the page as anything but text.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

// Safe between tags and in a quoted attribute. Bytes that are not UTF-8 become U+FFFD.
std::string escape_html(std::string_view text);

template <typename Value>
auto convert_html_argument(const Value& value) {
  if constexpr (std::is_same_v<Value, Html>) {
    return std::string_view(value.markup);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return escape_html(value);
  }
}

template <typename... Values>
Html html(const char* format, const Values&... values) {
  const auto substitute = [format](const auto&... arguments) {
    return std::vformat(format, std::make_format_args(arguments...));
  };
  return {substitute(convert_html_argument(values)...)};
}

}  // namespace smartest
