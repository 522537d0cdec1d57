#include "support/text.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "support/error.h"
#include "support/process.h"

namespace smartest {
namespace {

std::vector<std::string> hostile_words() {
  const auto letter = rc::gen::elementOf(std::string("ab \t'\"\\$`;&|*#~\n=\xc3\xa9"));
  return *rc::gen::container<std::vector<std::string>>(rc::gen::container<std::string>(letter));
}

TEST_CASE("shell_split undoes shell_join") {
  CHECK(rc::check([] {
    const std::vector<std::string> words = hostile_words();
    RC_ASSERT(shell_split(shell_join(words)) == words);
  }));
}

TEST_CASE("a real shell reads shell_join as the same words") {
  CHECK(rc::check([] {
    const std::vector<std::string> words = hostile_words();
    const ProcessResult exit = run({{"sh", "-c", "printf '%s/' " + shell_join(words)}});
    RC_ASSERT(exit.output == join(words, "/") + "/");
  }));
}

TEST_CASE("shell_split reads CMake's quoting") {
  CHECK(shell_split(R"(cc -DA=\"x\" "-I/a b/\$c" "" 'q"')") ==
        std::vector<std::string>{"cc", "-DA=\"x\"", "-I/a b/$c", "", "q\""});
  CHECK_THROWS_AS(shell_split("a \"b"), Error);
}

TEST_CASE("did_you_mean offers only what is close") {
  CHECK(suggest_name("Fimware", {"boot", "firmware"}) == " Did you mean 'firmware'?");
  CHECK(suggest_name("kernel", {"boot", "firmware"}).empty());
}

TEST_CASE("with_commas groups digits") {
  CHECK(format_with_commas(999) == "999");
  CHECK(format_with_commas(-123456) == "-123,456");
  CHECK(format_with_commas(1000000) == "1,000,000");
}

}  // namespace
}  // namespace smartest
