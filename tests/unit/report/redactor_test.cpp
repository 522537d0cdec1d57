#include "report/redactor.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

using namespace smartest;

TEST_CASE("a value is hidden in each way that a compiler or a shell would show it") {
  CHECK(redact_text("error: \"tr0ub4dor\" is too long", {R"(\"tr0ub4dor\")"}) ==
        "error: <hidden> is too long");
  CHECK(redact_text("‘battery’ undeclared", {"horse battery"}) == "‘<hidden>’ undeclared");
  CHECK(redact_text(R"(puts("a\"b\\c"))", {R"(a"b\c)"}) == R"(puts("<hidden>"))");
  CHECK(redact_text("two of one;second: second", {"one;second"}) == "two of <hidden>: <hidden>");
  CHECK(redact_text("abcdef", {"abcd", "cdef"}) == "<hidden>");
  CHECK(redact_text("1 of 12 files has '1'", {"1", ""}) == "1 of 12 files has '<hidden>'");
}

TEST_CASE("the value of a definition is hidden even if nobody named it") {
  CHECK(redact_text(R"(cc -DA=1 -DB="x y" '-DC=x y' -DD=x\ y -DE -c a-Dx=1.c)", {}) ==
        "cc -DA=<hidden> -DB=<hidden> '-DC=<hidden> -DD=<hidden> -DE -c a-Dx=1.c");
}

TEST_CASE("Smartest's own orders to its launcher are shown") {
  const std::string order = "-DSMARTEST_FUNCTION_sort=no-ivopts";
  CHECK(redact_text(order, {}) == order);
}

TEST_CASE("no value reaches the summary, the JSON or the page") {
  CHECK(rc::check([](const std::string& before, const std::string& after) {
    const std::string secret = "s3cret-" + std::to_string(*rc::gen::arbitrary<std::uint32_t>());
    const std::string text = before + secret + after;
    Report report{"app"};
    report.notes = {text};
    report.link_flags = {"-DKEY=" + secret};
    report.files = {{"app", "/" + secret + "/a.c", {"-DKEY=" + secret}, text}};
    report.worth = {{"-DKEY=" + secret, "/" + secret + "/a.c", 1}};
    report.refusals = {{"-flto", "/" + secret + "/a.c", text, 9, text}};
    report.classes_off = {{"lto", 5, text}};
    report.stack_depths = {{"main", 1, 2, text}};
    report.recipe = {"-flto", {}, text};
    report.execution = {text};
    redact_report(report, {secret});
    RC_ASSERT(!(format_summary(report) + format_report_json(report) + format_report_html(report))
                   .contains(secret));
  }));
}

TEST_CASE("a value that is only the name of a function, a target or a flag stays") {
  Report report{"blinky"};
  report.files = {{"blinky", "main.c", {"-flto"}, "", {{"main"}}}};
  report.notes = {"With -flto, 'main' of blinky needs s3cret."};
  redact_report(report, {"main", "blinky", "-flto", "s3cret"});
  CHECK(report.notes[0] == "With -flto, 'main' of blinky needs <hidden>.");
}
