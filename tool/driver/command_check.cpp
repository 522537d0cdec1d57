
#include <algorithm>
#include <cstdlib>
#include <print>

#include "driver/command_line.h"
#include "support/error.h"

namespace smartest {
namespace {

void link_and_check(const ParsedOptions& arguments) {
  const Arguments link = arguments.many("--");
  if (link.empty())
    throw Error("name the link's command after --. The CMake module does that by itself.");
  const ProcessResult exit = run({link});
  std::print(stderr, "{}", exit.output);
  if (!exit.ok()) std::exit(exit.code);
  // The tuner's own builds are validated by the tuner.
  if (std::getenv("SMARTEST_IS_TUNING") != nullptr) return;
  Request request = parse_request(arguments);
  request.exclusive = false;
  const ProjectSnapshot snapshot(request);
  const Target& target = *snapshot.targets().at(0);
  // The launcher also stands before other configurations' links.
  const auto is_output = [&](const std::string& word) {
    return resolve_path(target.directory, word) == target.output;
  };
  if (std::ranges::none_of(link, is_output)) return;
  try {
    check_linked_image(snapshot.create_job(target));
  } catch (...) {
    // Or the next build would take it for finished.
    fs::remove(target.output);
    throw;
  }
}

}  // namespace

Subcommand make_check_command() {
  return {"check",
          "Run a tuned target's link, then the static checks; the CMake module calls it",
          "smartest check --inside-build -B build --target firmware -- <link command>",
          make_target_parameters({"--jobs"}),
          link_and_check,
          true};
}

}  // namespace smartest
