// The page's tables of where the bytes are.
#pragma once

#include "report/html.h"
#include "report/report.h"

namespace smartest {

Html render_files_table(const Report& report);        // Each file opens to its flags and symbols.
Html render_directories_table(const Report& report);  // Nothing if the sources share one directory.
Html render_changed_symbols_table(
    const Report& report);  // What shrank and grew most; nothing if nothing did.

}  // namespace smartest
