#pragma once

#include <format>
#include <stdexcept>
#include <utility>

namespace smartest {

// Ends the run. The message is for users: it names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

// The user pressed Ctrl-C, or the process was asked to end.
struct Interrupted {};

}  // namespace smartest
