#include "validate/user_command.h"

#include <charconv>
#include <cmath>

namespace smartest {

UserCommand::UserCommand(Runner& runner, Arguments command, fs::path directory,
                         std::optional<double> timeout)
    : runner_(runner),
      command_(std::move(command)),
      directory_(std::move(directory)),
      timeout_(timeout) {}

JobResult UserCommand::run(const Build& candidate) {
  Job job{.directory = directory_};
  if (timeout_) job.limit.seconds = *timeout_;
  std::vector<std::string>& words = job.commands.emplace_back();
  for (const std::string& word : command_)
    words.push_back(candidate.sandbox->redirect_target_paths(word, candidate.targets));
  JobResult result = runner_.run_alone(job);
  // A run that fails at once, as on an image that does not fit, says nothing of the time needed.
  if (!timeout_ && result.ok()) timeout_ = 5 + 10 * result.usage.seconds;
  return result;
}

std::optional<double> parse_printed_number(const JobResult& result) {
  // Emulators pass a program's output on as their errors.
  const std::vector<std::string> lines =
      split(trim(trim(result.out).empty() ? result.err : result.out), "\r\n");
  if (lines.empty()) return std::nullopt;
  const std::string_view text = trim(lines.back());
  double number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace smartest
