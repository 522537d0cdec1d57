// What the sections of report.html are made of.
#pragma once

#include "report/html.h"
#include "support/text.h"

namespace smartest {

// A section with no body is left out.
Html render_section(const char* title, const std::string& lead, const Html& body);

// A heading that starts with '#' is that of a column of numbers. Nothing if there are no rows.
Html render_table(const std::vector<std::string>& headings, const Html& rows);

Html render_number_cell(const std::string& text);

// A box with a scroll bar, if its contents are long.
Html render_scroll_box(const Html& contents);

}  // namespace smartest
