#include "driver/command_reference.h"

#include <format>

namespace smartest {
namespace {

std::string escape_roff(const std::string& text) {
  std::string escaped = replace_all(text, "\\", "\\e");
  escaped = replace_all(replace_all(escaped, "-", "\\-"), "'", "\\(aq");
  return escaped.starts_with('.') ? "\\&" + escaped : escaped;
}

std::string format_man_entry(const std::string& term, const std::string& placeholder,
                             bool takes_many, const std::string& help) {
  const std::string operand =
      placeholder.empty() ? "" : " \\fI" + escape_roff(placeholder) + "\\fR";
  return std::format(".TP\n\\fB{}\\fR{}{}\n{}\n", escape_roff(term), operand,
                     takes_many ? "..." : "", escape_roff(help));
}

// The arguments of compgen that list the values of `parameter`.
std::string format_compgen_arguments(const Parameter& parameter) {
  if (parameter.setting != nullptr && parameter.setting->type == "switch") return "-W 'on off'";
  if (parameter.setting != nullptr && !parameter.setting->choices.empty())
    return "-W '" + join(parameter.setting->choices) + "'";
  if (parameter.value == "DIR") return "-d";
  const bool is_path =
      matches_any_glob({"FILE", "PATH", "MODEL", "GLOB", "COMMAND"}, parameter.value);
  return is_path ? "-f" : "-W ''";
}

std::string format_completion_case(const Subcommand& subcommand) {
  std::vector<std::string> options = {"--help"};
  std::string cases;
  std::string positional = "-W \"$options\"";
  for (const Parameter& parameter : subcommand.parameters) {
    if (!parameter.names.starts_with('-')) {
      positional = "-f";
      continue;
    }
    const std::vector<std::string> names = split(parameter.names, ",");
    options.append_range(names);
    if (parameter.takes == Parameter::Takes::kNothing) continue;
    const bool takes_one = parameter.takes == Parameter::Takes::kOne;
    cases += std::format("      {}) {}generator=({}) ;;\n", join(names, " | "),
                         takes_one ? "((value_count > 0)) || " : "",
                         format_compgen_arguments(parameter));
  }
  return std::format(
      "    {})\n      options='{}'\n      generator=({})\n      case $option in\n{}      esac ;;\n",
      subcommand.name, join(options), positional, cases);
}

}  // namespace

std::string format_man_page(const std::vector<Subcommand>& subcommands) {
  std::string page = ".TH SMARTEST 1 \"\" \"smartest " SMARTEST_VERSION R"(" "User Commands"
.SH NAME
smartest \- find the compiler flags that make a CMake target smallest
.SH SYNOPSIS
.B smartest
.I command
.RI [ option ]...
.SH COMMANDS
)";
  for (const Subcommand& subcommand : subcommands) {
    page += std::format(".SS smartest {}\n{}.\n.PP\n.EX\n{}\n.EE\n", subcommand.name,
                        escape_roff(subcommand.summary), escape_roff(subcommand.example));
    for (const Parameter& parameter : subcommand.parameters) {
      page += format_man_entry(replace_all(parameter.names, ",", ", "), parameter.value,
                               parameter.takes >= Parameter::Takes::kMany, parameter.help);
    }
  }
  std::string keywords;
  std::string variables;
  for (const SettingDefinition& setting : get_setting_definitions()) {
    const auto format_entry = [&](const std::string& prefix) {
      return format_man_entry(prefix + setting.name, setting.placeholder,
                              setting.arity != SettingDefinition::Arity::kOne,
                              setting.format_help());
    };
    if (setting.is_keyword) keywords += format_entry("");
    if (setting.is_variable) variables += format_entry("SMARTEST_");
  }
  return page + ".SH CMAKE KEYWORDS\nThese follow the target in\n.BR smartest_optimize ().\n" +
         "An option overrides a keyword, which overrides a variable.\n" + keywords +
         ".SH CMAKE VARIABLES\n" + variables +
         ".SH EXIT STATUS\n0 on success, 1 on an error, and 130 when interrupted.\n"
         ".SH SEE ALSO\n.BR cmake (1),\nand the manual in\n.IR share/doc/smartest .\n";
}

std::string format_bash_completion(const std::vector<Subcommand>& subcommands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Subcommand& subcommand : subcommands) {
    names.push_back(subcommand.name);
    cases += format_completion_case(subcommand);
  }
  return R"(# Bash completion for smartest. Written by `smartest --bash-completion`.
_smartest() {
  local current=${COMP_WORDS[COMP_CWORD]} option='' options='' value_count=0 word
  local -a generator=(-W '')
  # Bash splits --option=value into three words.
  [[ $current == = ]] && current=''
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in
    -*) option=$word value_count=0 ;;
    =) ;;
    *) value_count=$((value_count + 1)) ;;
    esac
  done
  case ${COMP_WORDS[1]} in
)" + cases +
         std::format(R"(  esac
  if ((COMP_CWORD == 1)); then
    generator=(-W '{} --help --version')
  elif [[ $current == -* ]]; then
    generator=(-W "$options")
  fi
  mapfile -t COMPREPLY < <(compgen "${{generator[@]}}" -- "$current")
}}
complete -o filenames -F _smartest smartest
)",
                     join(names));
}

}  // namespace smartest
