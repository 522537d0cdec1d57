#include "toolchain/compiler.h"

#include <doctest/doctest.h>

#include "support/error.h"

namespace smartest {

TEST_CASE("compilers are told apart") {
  const Compiler arm = identify_compiler({{"arm-none-eabi-gcc", "-mcpu=cortex-m4"}});
  CHECK(arm.family == "gcc");
  CHECK(arm.architecture == "arm");
  const Compiler clang = identify_compiler({{"clang-19", "--target=riscv32-unknown-elf"}});
  CHECK(clang.family == "clang");
  CHECK(clang.version.starts_with("19."));
  CHECK(clang.architecture == "riscv");
  CHECK(clang.identity != arm.identity);
  CHECK(identify_compiler({{"aarch64-linux-gnu-gcc"}}).architecture == "aarch64");
  CHECK_THROWS_AS(identify_compiler({{"clang-19", "--target=x86_64-w64-mingw32"}}), Error);
  CHECK_THROWS_AS(identify_compiler({{"true"}}), Error);
}

}  // namespace smartest
