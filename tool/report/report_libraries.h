#pragma once

#include "report/html.h"
#include "report/report.h"

namespace smartest {

// The page's sections on prebuilt libraries: advice, members and imports.
Html render_library_sections(const Report& report);

}  // namespace smartest
