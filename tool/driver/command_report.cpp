#include "report/report.h"

#include <algorithm>
#include <print>
#include <set>

#include "driver/command_line.h"
#include "support/error.h"

namespace smartest {
namespace {

// A report, and the directory that has its page if it is that of a tuning.
using DisplayedReport = std::pair<Report, fs::path>;

std::vector<std::string> list_tuned_targets(const fs::path& directory) {
  std::set<std::string> sorted;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(directory, absent)) {
    if (fs::exists(entry.path() / "report.json")) sorted.insert(entry.path().filename());
  }
  return {sorted.begin(), sorted.end()};
}

// The last report of each wanted target that was tuned, then a description of each other one.
std::vector<DisplayedReport> load_reports(Request request, bool no_search) {
  const bool is_configured = fs::exists(request.build_dir / "CMakeCache.txt");
  const fs::path directory = is_configured ? open_build_tree(request.build_dir).get_work_directory()
                                           : request.build_dir / "smartest";
  const std::vector<std::string> tuned =
      no_search ? std::vector<std::string>{} : list_tuned_targets(directory);
  std::vector<DisplayedReport> reports;
  std::vector<std::string> untuned;
  for (const std::string& target : request.targets.empty() ? tuned : request.targets) {
    if (std::ranges::contains(tuned, target)) {
      reports.emplace_back(read_report(directory / target / "report.json"), directory / target);
    } else {
      untuned.push_back(target);
    }
  }
  if (!reports.empty() && untuned.empty()) return reports;
  if (!is_configured) {
    throw Error("there is no report in {}, nor a build to describe. Name the build tree with -B.",
                directory.string());
  }
  request.targets = untuned;
  const ProjectSnapshot snapshot(std::move(request));
  for (const Target* target : snapshot.targets())
    reports.emplace_back(describe_target(snapshot.create_job(*target)), "");
  return reports;
}

void print_reports(const ParsedOptions& arguments) {
  const bool as_json = arguments.given("json");
  const bool as_html = arguments.given("html");
  if (as_json && as_html) throw Error("choose one of --json and --html.");
  if (arguments.given("file") && arguments.given("no_search")) {
    throw Error("--no-search describes a build tree. Name one with -B, in place of the file.");
  }
  const auto reports = arguments.given("file")
                           ? std::vector<DisplayedReport>{{read_report(arguments.one("file")), ""}}
                           : load_reports(parse_request(arguments), arguments.given("no_search"));
  if ((as_json || as_html) && reports.size() > 1) {
    throw Error("--json and --html print one target's report. Name it with --target.");
  }
  std::vector<std::string> texts;
  texts.reserve(reports.size());
  for (const auto& [report, directory] : reports) {
    texts.push_back(as_json   ? format_report_json(report)
                    : as_html ? format_report_html(report)
                              : format_summary(report, directory));
  }
  std::print("{}", join(texts, "\n"));
}

}  // namespace

Subcommand make_report_command() {
  return {"report",
          "Show the last tuning again, or where an untuned target's bytes are",
          "smartest report -B build --target firmware --html > firmware.html",
          {{"file", "FILE", "A report.json, in place of a build tree"},
           {"-B,--build", "DIR", "A configured CMake build tree (build, or here)"},
           {"-t,--target", "NAME", "Targets (all that were tuned)", Parameter::Takes::kMany},
           {"--config", "NAME", "The configuration, where the tree has several"},
           {"--no-search", "", "Describe the project's own image, even if it was tuned",
            Parameter::Takes::kNothing},
           {"--json", "", "Print report.json", Parameter::Takes::kNothing},
           {"--html", "", "Print the page", Parameter::Takes::kNothing}},
          print_reports};
}

}  // namespace smartest
