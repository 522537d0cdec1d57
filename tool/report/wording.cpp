#include "report/wording.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

namespace smartest {
namespace {

double compute_percent_change(double before, double after) {
  return before == 0 ? 0 : 100 * (after - before) / std::abs(before);
}

// A small change gets a second decimal, so that it does not read as none.
std::string format_percent(double percent) {
  return std::format("{:.{}f}%", std::abs(percent), percent != 0 && std::abs(percent) < 1 ? 2 : 1);
}

std::string format_byte_change(std::int64_t before, std::int64_t after, std::string_view memory) {
  const double percent =
      compute_percent_change(static_cast<double>(before), static_cast<double>(after));
  return std::format("{} of {} {} ({}).", format_count(std::abs(after - before), "byte"), memory,
                     after > before ? "added" : "saved", format_percent(percent));
}

bool keeps_own_flags(const Report& report) {
  return report.tuned == report.baseline && report.link_flags.empty() &&
         std::ranges::all_of(report.files, [](const auto& file) { return file.flags.empty(); });
}

std::string format_saving(const Report& report) {
  if (report.measured && (report.objective == "time" || report.objective == "command")) {
    const double percent =
        compute_percent_change(report.measured->baseline, report.measured->tuned);
    return std::format("{} {} {}.", format_percent(percent), percent > 0 ? "more" : "less",
                       report.measured->timed ? "time" : "cost");
  }
  return report.objective == "ram"
             ? format_byte_change(report.baseline.ram, report.tuned.ram, "RAM")
             : format_byte_change(report.baseline.flash, report.tuned.flash, "flash");
}

}  // namespace

std::string format_cost(double cost) {
  const bool whole = std::abs(cost) >= 1000 || cost == std::round(cost);
  return whole && std::abs(cost) < 1e18 ? format_with_commas(std::llround(cost))
                                        : std::format("{:.4g}", cost);
}

std::string format_signed(std::int64_t change) {
  return (change > 0 ? "+" : "") + format_with_commas(change);
}

std::string format_percent_change(double before, double after) {
  const char* sign = after > before ? "+" : "";
  return (after < before ? "-" : sign) + format_percent(compute_percent_change(before, after));
}

std::string format_duration(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 60) return std::format("{} s", whole);
  if (whole < 3600) return std::format("{} min {} s", whole / 60, whole % 60);
  return std::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string format_count(std::int64_t count, std::string_view noun) {
  return std::format("{} {}{}", format_with_commas(count), noun, count == 1 ? "" : "s");
}

std::string format_sentence(std::string_view text) {
  return std::string(trim(text)) + (trim(text).ends_with('.') ? "" : ".");
}

std::string format_name_list(const Names& names) {
  constexpr std::size_t max_listed_count = 8;
  std::vector<std::string> listed;
  for (const std::string& name : names | std::views::take(max_listed_count)) {
    listed.push_back(demangle(name));
  }
  const std::size_t omitted_count = names.size() - listed.size();
  return join(listed, ", ") +
         (omitted_count == 0 ? "" : std::format(" and {} more", omitted_count));
}

std::string format_reference_chain(const std::vector<std::string>& chain,
                                   const std::string& location) {
  std::vector<std::string> names;
  names.reserve(chain.size());
  for (const std::string& symbol : chain) names.push_back(demangle(symbol));
  if (!names.empty() && !location.empty()) names[0] += " at " + location;
  return join(names, " -> ");
}

std::string format_measurement_basis(const Report::Advice& advice) {
  return advice.relink.empty() ? "estimated" : "measured by a link " + advice.relink;
}

std::string get_cost_unit(const Report& report) {
  if (report.objective == "time") return "seconds";
  if (report.objective == "command") return "units of MEASURE";
  return report.objective == "ram" ? "bytes of RAM" : "bytes of flash";
}

std::string format_outcome(const Report& report) {
  if (!report.searched) {
    return std::format("{} of flash and {} of static RAM.",
                       format_count(report.tuned.flash, "byte"),
                       format_with_commas(report.tuned.ram));
  }
  if (!report.search_skipped_reason.empty()) {
    const std::string skipped =
        "Nothing was searched: " + format_sentence(report.search_skipped_reason);
    // Stored flags or link options can change the image without a search.
    return keeps_own_flags(report) ? skipped : format_saving(report) + " " + skipped;
  }
  return keeps_own_flags(report) ? "Nothing beat the project's own flags, so they stay."
                                 : format_saving(report);
}

std::string format_rejection_reason(const Report::RejectedOption& rejected) {
  return (rejected.check.empty() ? "" : rejected.check + ": ") + std::string(trim(rejected.reason));
}

// The numbers are written as the linker writes them, without commas.
std::string format_fit(const Report::Fit& fit) {
  if (fit.over_after <= 0) {
    return std::format("The image now fits: the excess in {} was {} bytes.", fit.regions,
                       fit.over_before);
  }
  return std::format("{} overflowed by {} bytes; the image is still {} bytes over.", fit.regions,
                     fit.over_before, fit.over_after);
}

std::string format_measurement(const Report::Measured& measured) {
  return std::format("MEASURE went from {} to {}{} ({}).", format_cost(measured.baseline),
                     format_cost(measured.tuned), measured.timed ? " seconds" : "",
                     format_percent_change(measured.baseline, measured.tuned));
}

std::string format_resource_usage(const Report& report) {
  std::vector<std::string> parts{format_count(report.compiles, "compile"),
                                 format_count(report.links, "link"),
                                 format_count(report.cache_hits, "cache hit")};
  if (report.test_runs > 0) parts.push_back(format_count(report.test_runs, "TEST run"));
  if (report.failed_candidates > 0) {
    parts.push_back(format_count(report.failed_candidates, "failed candidate"));
  }
  std::string time = format_duration(report.seconds);
  if (report.cpu_seconds > 0)
    time += std::format(" ({} of CPU)", format_duration(report.cpu_seconds));
  std::string sentence = std::format("{} in {}.", join(parts, ", "), time);
  if (report.surrogate_rmse) {
    sentence += std::format(" The surrogate's out-of-bag RMSE is {} {}.",
                            format_cost(*report.surrogate_rmse), get_cost_unit(report));
  }
  return sentence;
}

std::string format_reference_failure(const Report::ReferenceFlags& recipe) {
  if (recipe.broken.empty()) return "";
  return std::format("Plain {} is broken: {}", recipe.flags, format_sentence(recipe.broken));
}

std::string format_emulation_coverage(const Report::Execution& execution) {
  if (!execution.why_not_run.empty()) {
    return "The image was not run: " + format_sentence(execution.why_not_run);
  }
  const auto missed = std::ssize(execution.functions_not_run);
  // Rounded down, so that 100% means all of it.
  const auto percent =
      100 * execution.bytes_run / std::max<std::int64_t>(execution.bytes_in_all, 1);
  return std::format(
      "{} in an emulator ran {} of the tuned code's {} ({}%){}.{}",
      format_count(execution.scenarios, "scenario"), format_with_commas(execution.bytes_run),
      format_count(execution.bytes_in_all, "byte"), percent,
      missed == 0 ? "" : "; " + format_count(missed, "function") + " never ran",
      execution.remark.empty() ? "" : " Limit: " + format_sentence(execution.remark));
}

std::string format_reference_comparison(const Report& report) {
  const auto memory = report.objective == "ram" ? &Sizes::ram : &Sizes::flash;
  std::vector<std::string> phrases;
  const auto compare = [&](const Sizes& sizes, const std::string& flags) {
    const auto plain = static_cast<double>(sizes.*memory);
    const auto tuned = static_cast<double>(report.tuned.*memory);
    phrases.push_back(tuned == plain
                          ? "equal to " + flags
                          : std::format("{} {} {}",
                                        format_percent(compute_percent_change(plain, tuned)),
                                        tuned < plain ? "below" : "above", flags));
  };
  if (report.plain_os) compare(*report.plain_os, "-Os");
  if (report.recipe && report.recipe->sizes && report.recipe->broken.empty()) {
    compare(*report.recipe->sizes, report.recipe->flags);
  }
  return join(phrases, ", ");
}

}  // namespace smartest
