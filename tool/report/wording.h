// How the progress line, the summary and the page put numbers and findings into words.
#pragma once

#include <string>

#include "binary/definition_index.h"
#include "report/report.h"

namespace smartest {

std::string format_cost(double cost);                            // "12,345" or "0.01234"
std::string format_signed(std::int64_t change);                  // "+12", "-1,024" or "0"
std::string format_percent_change(double before, double after);  // "-4.3%"
std::string format_duration(double seconds);                     // "42 s" or "3 min 5 s"
std::string format_count(std::int64_t count, std::string_view noun);
std::string format_sentence(std::string_view text);  // With a full stop.

// "a, b, c", demangled. A long list ends with "and 3 more".
std::string format_name_list(const Names& names);

// "log_line at src/log.c:12 -> snprintf -> _svfprintf_r"
std::string format_reference_chain(const std::vector<std::string>& chain,
                                   const std::string& location);
std::string format_measurement_basis(
    const Report::Advice& advice);  // Whether it was measured, and how.

// "stack-depth: worst-case stack usage from main grows ..."
std::string format_rejection_reason(const Report::RejectedOption& rejected);

// What the search minimised: "bytes of flash", "seconds", ...
std::string get_cost_unit(const Report& report);

// Each is a sentence.
std::string format_outcome(const Report& report);
std::string format_fit(const Report::Fit& fit);
std::string format_measurement(const Report::Measured& measured);
std::string format_resource_usage(const Report& report);
std::string format_reference_failure(
    const Report::ReferenceFlags& recipe);  // Empty unless it is broken.
std::string format_emulation_coverage(const Report::Execution& execution);

// "4.3% below -Os, 1.0% below -flto": against the reference flags that were built and are valid.
std::string format_reference_comparison(const Report& report);

}  // namespace smartest
