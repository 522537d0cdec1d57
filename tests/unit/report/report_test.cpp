#include "report/report.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "report/breakdown.h"
#include "report/html.h"
#include "report/size_comparison.h"
#include "support/error.h"

using namespace smartest;

namespace {

Report make_sample_report() {
  Report report{"app", "arm-gnu-minsizerel", "GNU 12.2", "auto", "file", "flash"};
  report.baseline = {1300, 40};
  report.tuned = {1170, 40};
  report.plain_os = Sizes{1300, 40};
  report.files = {
      {"app", "src/a.cpp", {"-fno-ivopts"}, "", {{"_ZN3Led2onEi", {700, 0}, {550, 0}}}},
      {"hal", "hal/b.c", {}, "", {{"f", {200, 0}, {220, 0}}, {"buffer", {0, 40}, {0, 40}}}},
      {"", "", {}, "", {{"", {400, 0}, {400, 0}}}}};
  report.worth = {{"-fno-ivopts", "src/a.cpp", 130}};
  report.curve = {{0, 1300}, {10, 1170}};
  report.refusals = {{"-flto", "", "the vector table is lost"}};
  report.classes_off = {{"lto", 96}, {"fast-math", 0}};
  report.libraries = {
      {790, 40},
      {{"libc.a", {{"puts.o", {300, 0}, {"f", "puts"}, "hal/b.c:7", {300, 0}}}}},
      {{"puts", {{"f", "hal/b.c:7"}}, 1, {300, 0}}},
      {{"stdio", "stdio", "write to the device", {300, 0}, "", {"f", "puts"}, "hal/b.c:7"}}};
  return report;
}

Report round_trip(const Report& report) {
  const TemporaryDirectory directory;
  write_report(directory.path(), report);
  return read_report(directory.path() / "report.json");
}

}  // namespace

TEST_CASE("the summary gives the saving, the rejected options and the classes that are off") {
  const std::string text = format_summary(make_sample_report(), "out");
  CHECK(text.starts_with("app: 130 bytes of flash saved (10.0%)."));
  CHECK(text.contains("10.0% below -Os"));
  CHECK(text.contains("-flto: the vector table is lost"));
  CHECK(text.contains("ALLOW lto would save about 96 bytes"));
  CHECK(text.contains("out/report.html"));
}

TEST_CASE("the summary ends with the three largest next steps") {
  Report report = make_sample_report();
  report.classes_off.push_back({"layout", 2});
  report.refusals[0].cost = 150;
  report.refusals[0].remedy = "mark the table as used";
  CHECK(format_summary(report, "out")
            .ends_with("        300  Do without stdio: write to the device.\n"
                       "             f at hal/b.c:7 -> puts; estimated\n"
                       "        150  Win back -flto: mark the table as used.\n"
                       "         96  Add ALLOW lto.\n"));
}

TEST_CASE("the project, the libraries and the linker add up to the image") {
  const auto libraries =
      nlohmann::json::parse(format_report_json(make_sample_report()))["libraries"];
  CHECK(libraries["sizes"]["flash"] == 300);
  CHECK(libraries["linked"][0]["sizes"]["flash"] == 300);
  CHECK(libraries["linker"]["flash"] == 1170 - 790 - 300);
  CHECK(format_summary(make_sample_report())
            .contains("Prebuilt libraries take 300 bytes of flash (26%)"));
}

TEST_CASE("a report with no search says nothing of one") {
  Report report = make_sample_report();
  report.searched = false;
  report = round_trip(report);
  CHECK(format_summary(report).starts_with("app: 1,170 bytes of flash and 40 of static RAM."));
  CHECK(format_summary(report).contains("300  f at hal/b.c:7 -> puts"));
  CHECK_FALSE((format_summary(report) + format_report_html(report)).contains("cache hit"));
}

TEST_CASE("the summary of overflowing firmware ends with whether it fits") {
  Report report = make_sample_report();
  report.fit = {1500, 1370, "FLASH"};
  CHECK(format_summary(report).ends_with("1370 bytes over.\n"));
  CHECK_FALSE(format_summary(report).contains("fits"));
  report.fit = {100, 0, "FLASH"};
  CHECK(split(format_summary(report), "\n").back().contains("fits"));
  CHECK_FALSE(format_summary(report).contains("bytes over"));
}

TEST_CASE("the surrogate's error is told") {
  Report report = make_sample_report();
  report.surrogate_rmse = 12.5;
  CHECK(format_summary(round_trip(report)).contains("RMSE is 12.5 bytes of flash"));
}

TEST_CASE("a report that release 0.1.0 wrote opens whole") {
  const fs::path file = fs::path(SMARTEST_SOURCE_DIR) / "tests/unit/report/format-1.json";
  const Report report = read_report(file);
  REQUIRE_FALSE(report.refusals.empty());
  CHECK_FALSE(report.refusals[0].cost);
  CHECK_FALSE(report.execution);
  // Written again, it only gains keys.
  auto written = nlohmann::json::parse(format_report_json(report));
  CHECK(written["format"] == 2);
  written["format"] = 1;
  for (const auto& edit : nlohmann::json::diff(nlohmann::json::parse(read_file(file)), written)) {
    CHECK_MESSAGE(edit["op"] == "add", edit.dump());
  }
}

TEST_CASE("costs, remedies, reference flags, stack and emulation reach the summary and the page") {
  Report report = make_sample_report();
  report.refusals[0].cost = 2552;
  report.refusals[0].remedy = "mark the table as used";
  report.classes_off[0].remark = "with fault_in_c kept";
  report.recipe = {"-flto", Sizes{1201, 40}, "it loses the header"};
  report.stack_depths = {{"Reset_Handler", 1256, 1328, "at least"}};
  report.execution = {"", 999, 1000, {"_ZN3Led3offEv"}, 7, 50000, 51234, 300, 316, "it calls ROM"};
  report.cpu_seconds = 75;
  report = round_trip(report);
  for (const std::string& text : {format_summary(report), format_report_html(report)}) {
    for (const char* part :
         {"2,552", "Remedy: mark the table as used", "with fault_in_c kept", "1,201",
          "Plain -flto is broken: it loses the header.", "Reset_Handler", "1,328", "at least",
          "7 scenarios", "(99%); 1 function never ran", "51,234", "316", "Limit: it calls ROM.",
          "1 min 15 s of CPU"}) {
      CHECK_MESSAGE(text.contains(part), std::string(part));
    }
  }
  CHECK(format_report_html(report).contains("Led::off()"));
  CHECK_FALSE(format_summary(report).contains("below -flto"));

  report.recipe->broken.clear();
  report.execution = {"it is for AVR"};
  CHECK(format_summary(report).contains("2.6% below -flto"));
  CHECK(format_summary(report).contains("The image was not run: it is for AVR."));
  CHECK(format_report_html(report).contains("The image was not run: it is for AVR."));
}

TEST_CASE("a report survives the disk, with costs that are not finite") {
  Report report = make_sample_report();
  report.fit = {100, 0, "FLASH"};
  report.measured = {1000, 1010, false, {{1170, 1010, true}}};
  report.worth.push_back({"-Wl,-u,boot", "", INFINITY});
  report.curve.insert(report.curve.begin(), {0, INFINITY});
  CHECK(format_report_json(round_trip(report)) == format_report_json(report));
  CHECK(format_report_html(round_trip(report)) == format_report_html(report));
}

TEST_CASE("a file that is not a readable report gets an error with the cause and the remedy") {
  const TemporaryDirectory directory;
  const fs::path file = directory.path() / "report.json";
  const std::string valid = format_report_json(make_sample_report());
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"({"format": 3})", "from a newer Smartest. Upgrade"},
      {"\177ELF\1\1\1", "is an ELF file, not a report.json. To describe it, run"},
      {"!<arch>\n", "is a static library"},
      {"", "is empty. Copy the file again"},
      {"\xef\xbb\xbf\r\n", "is empty"},
      {"\xff\xfe{", "is empty"},
      {format_report_html(make_sample_report()), "does not contain a JSON object. Give the path"},
      {"[1]", "does not contain a JSON object"},
      {"{\n\"format\": 2,\n<<<<<<< HEAD\n}", "line 3 has a syntax error"},
      {R"({"format": 1e999})", "a number is out of range"},
      {R"({"version": 10})", "has no format number"},
      {R"({"format": "2"})", "has no format number"},
      {R"({"format": 2})", "is not a valid report: key 'worth' not found. Copy"},
      {replace_all(valid, R"("budget": 0)", R"("budget": [])"), "is not a valid report"}};
  for (const auto& [contents, expected] : cases) {
    write_file(file, contents);
    CHECK_THROWS_WITH_AS(read_report(file), doctest::Contains(expected), Error);
  }
  for (std::size_t length = 1; length + 1 < valid.size(); length += 7) {
    write_file(file, valid.substr(0, length));
    CHECK_THROWS_WITH_AS(read_report(file), doctest::Contains("is truncated"), Error);
  }
  CHECK_THROWS_WITH_AS(read_report(directory.path()), doctest::Contains("with -B"), Error);
}

TEST_CASE("a report opens with CRLF and a byte-order mark, in UTF-8 or UTF-16") {
  Report report = make_sample_report();
  report.target = "é€😀";
  const std::string expected = format_report_json(report);
  const std::string crlf = replace_all(expected, "\n", "\r\n");
  std::string little_endian = "\xff\xfe", big_endian = "\xfe\xff";
  for (const char16_t unit : fs::path(crlf).u16string()) {
    little_endian += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big_endian += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  const TemporaryDirectory directory;
  const fs::path file = directory.path() / "report.json";
  for (const std::string& contents : {crlf, "\xef\xbb\xbf" + crlf, little_endian, big_endian}) {
    write_file(file, contents);
    CHECK(format_report_json(read_report(file)) == expected);
    CHECK_FALSE(read_inventory(file).items.empty());
  }
}

TEST_CASE("the outcome says that nothing was searched, and why") {
  Report report = make_sample_report();
  report.search_skipped_reason = "every source is excluded";
  CHECK(format_summary(round_trip(report))
            .starts_with("app: 130 bytes of flash saved (10.0%). Nothing was searched: every"));
  report.tuned = report.baseline;
  report.files[0].flags.clear();
  for (const std::string& text : {format_summary(report), format_report_html(report)}) {
    CHECK(text.contains("app: Nothing was searched: every source is excluded."));
    CHECK_FALSE(text.contains("Nothing beat"));
  }
  report.search_skipped_reason.clear();
  CHECK(format_summary(report).starts_with("app: Nothing beat the project's own flags"));
}

TEST_CASE("the name of the failed check precedes the reason") {
  Report report = make_sample_report();
  report.refusals[0].check = "lost-section";
  report = round_trip(report);
  CHECK(format_summary(report).contains("-flto: lost-section: the vector table is lost"));
  CHECK(format_report_html(report).contains("lost-section: the vector table is lost"));
}

TEST_CASE("a format 2 report opens without check and search_skipped_reason") {
  auto json = nlohmann::json::parse(format_report_json(make_sample_report()));
  REQUIRE(json.erase("search_skipped_reason") + json["refusals"][0].erase("check") == 2);
  const TemporaryDirectory directory;
  write_file(directory.path() / "report.json", json.dump());
  CHECK(format_report_json(read_report(directory.path() / "report.json")) ==
        format_report_json(make_sample_report()));
}

TEST_CASE("C++ names are demangled and C names are not") {
  CHECK(format_report_html(make_sample_report()).contains("Led::on(int)"));
  CHECK(demangle("f") == "f");
  CHECK(demangle("_Zbroken") == "_Zbroken");
}

TEST_CASE("accents pass and stray bytes are replaced") {
  CHECK(escape_html("é<\xe9.c") == "é&#60;\uFFFD.c");
}

TEST_CASE("no name adds markup to the page or spoils the JSON") {
  const auto tags = [](const Report& report) {
    return std::ranges::count(format_report_html(report), '<');
  };
  const auto make_named_report = [](const std::string& name) {
    Report report = make_sample_report();
    report.target = report.files[0].target = report.refusals[0].reason = name;
    report.files[1].symbols[0].name = report.worth[0].flag = report.files[0].flags[0] = name;
    report.files[0].name = "src/" + name;
    Report::Libraries& libraries = report.libraries.value();
    libraries.linked[0].name = libraries.linked[0].members[0].chain[0] = name;
    libraries.imports[0].calls[0].place = libraries.advice[0].place = name;
    return report;
  };
  CHECK(rc::check([&](const std::string& noise) {
    const Report report = make_named_report("</code><script>\xff" + noise);
    RC_ASSERT(tags(report) == tags(make_named_report("plain")));
    RC_ASSERT(round_trip(report).tuned == report.tuned);
  }));
}

TEST_CASE("files and directories add up to the image, whatever the symbols cover") {
  CHECK(rc::check([](const std::vector<std::pair<std::uint16_t, std::uint16_t>>& sizes) {
    Report report = make_sample_report();
    for (const auto& [before, after] : sizes) {
      const std::string name = std::format("{}/{}.c", before % 3, after);
      report.files.push_back({"app", name, {}, "", {{"g", {before, after}, {after, before}}}});
    }
    for (const auto& parts : {group_by_file(report), group_by_directory(report)}) {
      Change total;
      for (const Part& part : parts) total.add(part.change);
      RC_ASSERT(total.before == report.baseline && total.after == report.tuned);
    }
  }));
}
