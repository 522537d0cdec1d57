#include "driver/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <print>

#include "driver/command_reference.h"
#include "support/error.h"

namespace smartest {
namespace {

std::string get_parameter_key(const Parameter& parameter) {
  return join(split(split(parameter.names, ",").back(), "-"), "_");
}

void add_parameter(CLI::App& app, const Parameter& parameter) {
  if (parameter.takes == Parameter::Takes::kNothing) {
    app.add_flag(parameter.names, parameter.help);
    return;
  }
  CLI::Option* option = app.add_option(parameter.names, parameter.help)->type_name(parameter.value);
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (parameter.takes == Parameter::Takes::kMany)
    option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
}

const Parameter* find_parameter(const Subcommand& subcommand, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  const auto found = std::ranges::find_if(subcommand.parameters, [&](const Parameter& parameter) {
    return std::ranges::contains(split(parameter.names, ","), name);
  });
  return found == subcommand.parameters.end() ? nullptr : &*found;
}

// Repeats an option such as --test before each of its words, up to the next option of ours, so that
// `--test app --quick` and `--forbid -fa -fb` mean what they say. Joins a number and its unit.
std::vector<std::string> group_arguments(const std::vector<std::string>& command_line,
                                         const std::vector<Subcommand>& subcommands) {
  const auto subcommand = std::ranges::find(
      subcommands, command_line.empty() ? "" : command_line[0], &Subcommand::name);
  if (subcommand == subcommands.end()) return command_line;
  std::vector<std::string> words;
  std::string open_option;
  const SettingDefinition* setting = nullptr;
  for (const std::string& word : command_line) {
    if (const Parameter* parameter = find_parameter(*subcommand, word)) {
      open_option =
          parameter->takes == Parameter::Takes::kWords ? word.substr(0, word.find('=')) : "";
      setting = parameter->setting;
    } else if (setting != nullptr &&
               is_unit_suffix(*setting, words.back().substr(words.back().find('=') + 1), word)) {
      words.back() += " " + word;
      continue;
    } else if (open_option == "--forbid" && word.starts_with("--") &&
               !word.starts_with("--param")) {
      open_option.clear();  // A misspelt option, which would otherwise pass as a glob.
    } else if (!open_option.empty() && words.back() != open_option) {
      words.push_back(open_option);
    }
    words.push_back(word);
  }
  return words;
}

ParsedOptions collect_options(const CLI::App& app, const Subcommand& subcommand) {
  ParsedOptions arguments;
  std::vector<std::string> known;
  for (const Parameter& parameter : subcommand.parameters) {
    known.push_back(split(parameter.names, ",").back());
    const CLI::Option* option = app.get_option(known.back());
    if (option->count() > 0) arguments.values[get_parameter_key(parameter)] = option->results();
  }
  for (const std::string& unexpected_argument : app.remaining()) {
    throw Error("'smartest {0}' does not take '{1}'.{2} See 'smartest {0} --help'.",
                subcommand.name, unexpected_argument,
                suggest_name(unexpected_argument.substr(0, unexpected_argument.find('=')), known));
  }
  return arguments;
}

// How many of the words are for the parser. The rest are `--` and a compiler's flags.
int count_own_arguments(int count, char** words, const std::vector<Subcommand>& subcommands) {
  const auto takes_flags = [&](const Subcommand& subcommand) {
    return subcommand.takes_flags && count > 1 && subcommand.name == words[1];
  };
  if (std::ranges::none_of(subcommands, takes_flags)) return count;
  return static_cast<int>(std::find(words, words + count, std::string_view("--")) - words);
}

void configure_parser(CLI::App& app, const std::vector<Subcommand>& subcommands) {
  app.set_version_flag("--version", "smartest " SMARTEST_VERSION);
  app.add_flag("--man-page")->description("Print the man page");
  app.add_flag("--bash-completion")->description("Print the completion script for Bash");
  app.allow_extras()->require_subcommand(0, 1);
  app.get_formatter()->column_width(36);
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
    parser->footer("Example:\n  " + subcommand.example);
    for (const Parameter& parameter : subcommand.parameters) add_parameter(*parser, parameter);
  }
  app.footer("Example:\n  " + subcommands[0].example);
}

void dispatch_subcommand(const CLI::App& app, const std::vector<Subcommand>& subcommands,
                         const Arguments& flags) {
  std::vector<std::string> names;
  names.reserve(subcommands.size());
  for (const Subcommand& subcommand : subcommands) names.push_back(subcommand.name);
  for (const std::string& unexpected_argument : app.remaining()) {
    throw Error("there is no command '{}'.{} See 'smartest --help'.", unexpected_argument,
                suggest_name(unexpected_argument, names));
  }
  for (const Subcommand& subcommand : subcommands) {
    const CLI::App& parsed = *app.get_subcommand(subcommand.name);
    if (!parsed.parsed()) continue;
    ParsedOptions arguments = collect_options(parsed, subcommand);
    if (!flags.empty()) arguments.values["--"] = flags;
    return subcommand.run(arguments);
  }
  throw Error("name a command: {}. See 'smartest --help'.", join(names, ", "));
}

}  // namespace

std::string ParsedOptions::one(const std::string& key, const std::string& fallback) const {
  return given(key) ? values.at(key).back() : fallback;
}

std::vector<std::string> ParsedOptions::many(const std::string& key) const {
  return given(key) ? values.at(key) : std::vector<std::string>{};
}

std::vector<Subcommand> get_subcommands() {
  return {make_tune_command(),   make_verify_command(),   make_check_command(),
          make_flags_command(),  make_features_command(), make_predict_command(),
          make_report_command(), make_compare_command(),  make_train_command(),
          make_cache_command()};
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Finds the compiler flags that make a CMake target smallest.", "smartest");
  catch_interrupts();
  try {
    const std::vector<Subcommand> subcommands = get_subcommands();
    configure_parser(app, subcommands);
    const int own_count = count_own_arguments(argc, argv, subcommands);
    Arguments arguments = group_arguments({argv + 1, argv + own_count}, subcommands);
    std::ranges::reverse(arguments);  // As CLI11 takes them.
    app.parse(arguments);
    if (app.count("--man-page") > 0) {
      std::print("{}", format_man_page(subcommands));
    } else if (app.count("--bash-completion") > 0) {
      std::print("{}", format_bash_completion(subcommands));
    } else {
      dispatch_subcommand(app, subcommands,
                          Arguments(argv + std::min(own_count + 1, argc), argv + argc));
    }
    return 0;
  } catch (const CLI::ParseError& parse_error) {
    return app.exit(parse_error) == 0 ? 0 : 1;
  } catch (const Interrupted&) {
    std::print(stderr, "smartest: stopped. Run it again to go on from here.\n");
    return 130;
  } catch (const fs::filesystem_error& failure) {
    std::print(
        stderr,
        "smartest: error: {}: {}. Check the disk's free space and the directory's permissions.\n",
        failure.path1().string(), failure.code().message());
  } catch (const std::exception& failure) {
    std::print(stderr, "smartest: error: {}\n", failure.what());
  }
  return 1;
}

}  // namespace smartest
