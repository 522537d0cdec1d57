// Reference material, derived from the subcommands and the table of settings.
#pragma once

#include "driver/command_line.h"

namespace smartest {

std::string format_man_page(const std::vector<Subcommand>& subcommands);
std::string format_bash_completion(const std::vector<Subcommand>& subcommands);

}  // namespace smartest
