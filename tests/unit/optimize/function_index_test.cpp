#include "optimize/function_index.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

// is_ready() has get_status() inlined, or calls it.
Measurement create_object(bool is_inlined) {
  return {.symbols = {
              {"get_status", {12}, true},
              {"is_ready",
               {is_inlined ? 20 : 14},
               true,
               "",
               is_inlined ? std::vector<std::string>{} : std::vector<std::string>{"get_status"}}}};
}

TEST_CASE("a discarded function costs again once it is no longer inlined") {
  const Measurement base = create_object(true);
  const FunctionIndex index(base, {"get_status"}, false);
  CHECK(index.score(base).cost == 20);
  CHECK(index.score(create_object(false)).cost == 26);
  CHECK(index.score(create_object(false)).cost_by_function == std::vector<float>{14, 12});
  CHECK(
      FunctionIndex(base, {"get_status"}, false, {"get_status"}).score(create_object(false)).cost ==
      14);
}

TEST_CASE("a function that another unit would supply is no saving when it disappears") {
  const Measurement base = create_object(true);
  const Measurement without_copy{.symbols = {base.symbols[1]}};
  CHECK(FunctionIndex(base, {}, false).score(without_copy).cost == 20);
  CHECK(FunctionIndex(base, {}, false, {"get_status"}).score(without_copy).cost == 32);
}

}  // namespace
}  // namespace smartest
