#include "optimize/function_table.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

struct TwoStaticFunctions {
  TranslationUnit uart{.source = "/src/uart.c", .object = "/build/uart.o"};
  TranslationUnit spi{.source = "/src/spi.c", .object = "/build/spi.o"};
  FunctionTable table{
      {{&uart, {"uart_send", "wait"}, {"wait"}}, {&spi, {"spi_send", "wait"}, {"wait"}}},
      {{"uart_send", {"wait"}}, {"spi_send", {"wait"}}, {"wait", {}}}};
  FunctionId uart_wait{&uart, "wait"};
  FunctionId spi_wait{&spi, "wait"};
};

TEST_CASE_FIXTURE(TwoStaticFunctions, "static functions of one name are told apart under LTO") {
  const std::map<FunctionId, std::string>& aliases = table.get_aliases();
  REQUIRE(aliases.size() == 2);
  const Measurement image{.symbols = {{aliases.at(uart_wait), {40}, true, "<artificial>"},
                                      {aliases.at(spi_wait), {64}, true, "<artificial>"},
                                      {"spi_send", {10}, true, "<artificial>"}}};
  CHECK(table.get_sizes(image, true) ==
        FunctionSizes{{uart_wait, 40}, {spi_wait, 64}, {{&spi, "spi_send"}, 10}});
}

TEST_CASE_FIXTURE(TwoStaticFunctions, "without aliases, only a source's name tells them apart") {
  CHECK(table.get_sizes(
            {.symbols = {{"wait", {40}, true, "uart.c"}, {"wait", {64}, true, "spi.c"}}}, false) ==
        FunctionSizes{{uart_wait, 40}, {spi_wait, 64}});
  CHECK(table.get_sizes({.symbols = {{"wait", {104}, true, "<artificial>"}}}, false) ==
        FunctionSizes{{{nullptr, "wait"}, 104}});
}

TEST_CASE_FIXTURE(TwoStaticFunctions, "a call reaches the static function of the caller's unit") {
  const FunctionSizes emitted{{{&uart, "uart_send"}, 1}, {{&spi, "spi_send"}, 1}};
  CHECK(table.get_attribution().find_inline_parents(spi_wait, emitted) ==
        FunctionSet{{&spi, "spi_send"}});
}

TEST_CASE("renaming leaves literals and longer identifiers alone") {
  const std::string text = "wait(wait_ms, '\"', \"a \\\" wait\", await, wait);";
  CHECK(rename_identifiers(text, {{"wait", "w1"}}) ==
        "w1(wait_ms, '\"', \"a \\\" wait\", await, w1);");
}

}  // namespace
}  // namespace smartest
