// report.json: the members of Report under their own names, and a few that follow from them.
#include <elf.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "report/breakdown.h"
#include "report/next_steps.h"
#include "report/report.h"
#include "report/text_encoding.h"
#include "support/error.h"

// A value that is absent is written as null.
template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(nlohmann::json& json, const std::optional<Value>& value) {
    json = value ? nlohmann::json(*value) : nlohmann::json();
  }
  static void from_json(const nlohmann::json& json, std::optional<Value>& value) {
    value.reset();
    if (!json.is_null()) json.get_to(*(value = Value{}));
  }
};

namespace smartest {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sizes, flash, ram)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameGrowth, function, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Symbol, name, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::File, target, name, flags, remark, symbols)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::FlagSaving, flag, file, worth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Point, builds, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::RejectedOption, flags, file, reason, cost, remedy, check)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::ClassEstimate, name, bytes, remark)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::ReferenceFlags, flags, sizes, broken)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::StackDepth, root, before, after, remark)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Execution, why_not_run, bytes_run, bytes_in_all,
                                   functions_not_run, scenarios, instructions_before,
                                   instructions_after, stack_before, stack_after, remark)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Tradeoff, flash, cost, chosen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Measured, baseline, tuned, timed, front)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Fit, over_before, over_after, regions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Call, caller, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Import, symbol, calls, call_count, freed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Member, name, sizes, chain, place, freed, shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Library, name, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Advice, cause, title, remedy, saved, relink, chain,
                                   place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report::Libraries, own, linked, imports, advice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NextStep, bytes, what, detail)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, target, variant, compiler, strategy, scope, objective,
                                   tuning_file, allow, budget, seed, baseline, tuned, link_flags,
                                   files, worth, curve, grown_frames, refusals, classes_off, notes,
                                   compiles, links, search_compiles, cache_hits, failed_candidates,
                                   test_runs, seconds, compiler_seconds, cpu_seconds, plain_os,
                                   recipe, surrogate_rmse, fit, measured, stack_depths, execution,
                                   searched, libraries, search_skipped_reason)

namespace {

using Json = nlohmann::json;

constexpr int report_format = 2;
constexpr std::string_view rewrite_remedy =
    "Copy the file again, or tune the target to rewrite it.";

// Adds what format 2 brought, empty.
void upgrade_from_format_1(Json& json) {
  const Json empty = Report{};
  for (const char* key : {"surrogate_rmse", "recipe", "stack_depths", "execution", "cpu_seconds",
                          "searched", "libraries"}) {
    json.emplace(key, empty.at(key));
  }
  for (Json& rejected : json.at("refusals")) rejected.update({{"cost", nullptr}, {"remedy", ""}});
  for (Json& estimate : json.at("classes_off")) estimate["remark"] = "";
}

// Supplies the keys that were added without a change of format.
void add_optional_keys(Json& json) {
  json.emplace("search_skipped_reason", "");
  for (Json& rejected : json.at("refusals")) rejected.emplace("check", "");
}

// Returns a JSON object that has a positive integer "format".
Json parse_report_json(const fs::path& file) {
  constexpr std::string_view path_remedy =
      "Give the path of <build>/smartest/<target>/report.json.";
  const std::string name = file.string();
  if (fs::is_directory(file)) {
    throw Error("{} is a directory. Name a build tree with -B, or give the path of a report.json.",
                name);
  }
  const std::string text = decode_to_utf8(read_file(file));
  if (text.starts_with(ELFMAG) || text.starts_with("!<arch>\n") || text.starts_with("!<thin>\n")) {
    throw Error(
        "{} is {}, not a report.json. To describe it, run `smartest report -B <build> --target "
        "<name>` on its build tree.",
        name, text.starts_with(ELFMAG) ? "an ELF file" : "a static library");
  }
  if (trim(text).empty()) throw Error("{} is empty. {}", name, rewrite_remedy);
  if (!trim(text).starts_with('{')) {
    throw Error("{} is not a report: it does not contain a JSON object. {}", name, path_remedy);
  }
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::parse_error& failure) {
    if (failure.byte > text.size()) {
      throw Error("{} is truncated: its JSON is incomplete. {}", name, rewrite_remedy);
    }
    throw Error("{} is not valid JSON: line {} has a syntax error. {}", name,
                1 + std::ranges::count(std::string_view(text).substr(0, failure.byte - 1), '\n'),
                rewrite_remedy);
  } catch (const Json::out_of_range&) {
    throw Error("{} is not a valid report: a number is out of range. {}", name, rewrite_remedy);
  }
  if (!json["format"].is_number_unsigned() || json["format"] == 0) {
    throw Error("{} is not a report: its JSON has no format number. {}", name, path_remedy);
  }
  return json;
}

void add_totals_and_names(const Report::File& file, Json& json) {
  const Change total = get_total(file);
  json["before"] = total.before;
  json["after"] = total.after;
  for (std::size_t i = 0; i < file.symbols.size(); ++i) {
    json["symbols"][i]["demangled"] = demangle(file.symbols[i].name);
  }
}

void add_library_totals(const Report& report, const Report::Libraries& libraries, Json& json) {
  json["sizes"] = get_total(libraries);
  json["linker"] = report.tuned - libraries.own - get_total(libraries);
  for (std::size_t i = 0; i < libraries.linked.size(); ++i) {
    json["linked"][i]["sizes"] = get_total(libraries.linked[i]);
  }
}

// JSON has no infinity, the cost of a build that fails: it is written as null.
void restore_infinities(Json& list, const char* key) {
  for (Json& item : list) {
    if (item.at(key).is_null()) item[key] = std::numeric_limits<double>::infinity();
  }
}

}  // namespace

std::string format_report_json(const Report& report) {
  Json json = report;
  json["format"] = report_format;
  for (std::size_t i = 0; i < report.files.size(); ++i) {
    add_totals_and_names(report.files[i], json["files"][i]);
  }
  if (report.libraries) add_library_totals(report, *report.libraries, json["libraries"]);
  json["next_steps"] = collect_next_steps(report);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool starts_as_json_object(std::string_view contents) {
  return trim(decode_to_utf8(contents)).starts_with('{');
}

Report read_report(const fs::path& json_file) {
  Json json = parse_report_json(json_file);
  if (json["format"] > report_format) {
    throw Error("{} has format {}, from a newer Smartest. Upgrade, or tune the target again.",
                json_file.string(), json["format"].dump());
  }
  try {
    restore_infinities(json.at("worth"), "worth");
    restore_infinities(json.at("curve"), "cost");
    if (json["format"] == 1) upgrade_from_format_1(json);
    add_optional_keys(json);
    return json.get<Report>();
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();  // "[json.exception.<id>] <description>"
    throw Error("{} is not a valid report: {}. {}", json_file.string(),
                trim(message.substr(message.find(']') + 1)), rewrite_remedy);
  }
}

void write_report(const fs::path& directory, const Report& report) {
  write_atomically(directory / "report.json", format_report_json(report));
  write_atomically(directory / "report.html", format_report_html(report));
}

}  // namespace smartest
