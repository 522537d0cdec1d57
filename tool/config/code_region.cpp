#include "config/code_region.h"

namespace smartest {

std::strong_ordering FunctionId::operator<=>(const FunctionId& other) const {
  if (const auto order = symbol <=> other.symbol; order != 0 || unit == other.unit) return order;
  if (unit == nullptr || other.unit == nullptr)
    return (unit != nullptr) <=> (other.unit != nullptr);
  return unit->object.native() <=> other.unit->object.native();
}

std::string CodeRegion::get_name(const TuningTarget& target) const {
  if (is_image()) return "";
  return target.names.at(units[0]) + (is_function() ? ':' + symbol : "");
}

}  // namespace smartest
