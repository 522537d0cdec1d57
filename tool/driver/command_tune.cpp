
#include <print>
#include "driver/command_line.h"

namespace smartest {

Subcommand make_tune_command() {
  return {"tune", "Tune targets of a build tree, with no edit to the project",
          "smartest tune -B build --target firmware --budget 100 --allow lto gc-sections",
          make_target_parameters(), [](const ParsedOptions& arguments) {
            const ProjectSnapshot snapshot(parse_request(arguments));
            for_each_target(snapshot, [&](const Target& target) {
              std::print("{}", format_summary(tune_target(snapshot.create_job(target)),
                                              snapshot.tree().get_work_directory() / target.name));
            });
          }};
}

}  // namespace smartest
