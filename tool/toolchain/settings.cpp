#include "toolchain/settings.h"

#include <algorithm>

#include "toolchain/flag_syntax.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

std::string remove_dashes(const std::string& word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

void add_linker_settings(const std::vector<std::string>& words,
                         std::vector<std::string>& settings) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string bare = remove_dashes(words[i]);
    if ((bare == "mllvm" || bare == "plugin-opt") && i + 1 < words.size()) {
      settings.push_back("-mllvm=-" + remove_dashes(words[++i]));
    } else if (bare.starts_with("mllvm=") || bare.starts_with("plugin-opt=-")) {
      settings.push_back("-mllvm=-" + remove_dashes(bare.substr(bare.find('=') + 1)));
    } else if (words[i] == "-z" && i + 1 < words.size()) {
      settings.push_back("-Wl,-z" + words[++i]);
    } else {
      settings.push_back("-Wl," + words[i]);
    }
  }
}

}  // namespace

Arguments normalize_flags(const Arguments& flags) {
  std::vector<std::string> words = flags;
  std::erase(words, "-Xclang");
  std::vector<std::string> settings;
  std::vector<std::string> for_linker;
  for (const auto& [written, name, value, role] : parse_arguments(words)) {
    if (name == "--param") {
      settings.push_back("--param=" + value);
    } else if (name == "-D" || name == "-U") {
      settings.push_back(name + value);
    } else if (name == "-Wp," || name == "-Xpreprocessor") {
      settings.append_range(
          normalize_flags(name == "-Wp," ? split(value, ",") : std::vector<std::string>{value}));
    } else if (name == "-mllvm") {
      settings.push_back("-mllvm=-" + remove_dashes(value));
    } else if (name == "-Xlinker" || name == "-Wl," || name == "-z") {
      for (const std::string& word : written) for_linker.append_range(unwrap_linker_argument(word));
    } else if (name == "-O") {
      std::erase_if(settings, [](const std::string& old) { return old.starts_with("-O"); });
      settings.push_back(value.empty() ? "-O1" : written[0]);
    } else if (role != FlagRole::kOperand) {
      settings.push_back(written[0]);
    }
  }
  add_linker_settings(for_linker, settings);
  return settings;
}

std::string get_flag_key(const std::string& setting) {
  for (const char* level : {"-O", "-Wl,-O"}) {
    if (setting.starts_with(level)) return level;
  }
  if (setting.starts_with("-D") || setting.starts_with("-U")) {
    return "-D" + setting.substr(0, setting.find('=')).substr(2);
  }
  for (const std::string family : {"--param=", "-mllvm=", "-Wl,", "-f", "-m"}) {
    if (!setting.starts_with(family)) continue;
    std::string name = remove_dashes(setting.substr(family.size()));
    name = name.substr(0, name.find('='));
    for (const std::string_view direction : {"no-", "enable-", "disable-"}) {
      if (name.starts_with(direction)) name.erase(0, direction.size());
    }
    // GCC reads _ in the name of a parameter as -.
    return family + replace_all(name, "_", "-");
  }
  return setting;
}

}  // namespace smartest
