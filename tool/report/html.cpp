#include "report/html.h"

#include <format>
#include <nlohmann/json.hpp>

namespace smartest {

std::string escape_html(std::string_view text) {
  using nlohmann::json;
  const json repaired =
      json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
  std::string escaped;
  for (const char letter : repaired.get_ref<const std::string&>()) {
    if (std::string_view("<>&\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += std::format("&#{};", static_cast<int>(letter));
    }
  }
  return escaped;
}

}  // namespace smartest
