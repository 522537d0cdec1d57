
#include <print>
#include "driver/command_line.h"

namespace smartest {

Subcommand make_verify_command() {
  return {"verify", "Rebuild tuned targets from scratch, and check them",
          "smartest verify -B build --target firmware --max-flash 64K",
          make_target_parameters({"--exclude-sources", "--exclude-targets", "--test",
                                  "--test-working-directory", "--test-timeout", "--emulator",
                                  "--objective", "--measure", "--max-slowdown", "--max-flash",
                                  "--max-ram", "--max-stack-growth", "--emulate", "--allow",
                                  "--jobs", "--output-dir", "--variant"}),
          [](const ParsedOptions& arguments) {
            const ProjectSnapshot snapshot(parse_request(arguments));
            for_each_target(snapshot, [&](const Target& target) {
              std::print("{}\n", join(verify_target(snapshot.create_job(target)), "\n"));
            });
          }};
}

}  // namespace smartest
