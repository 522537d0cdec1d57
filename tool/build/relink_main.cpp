// smartest-relink <image> <link command>...
//
// Runs a link. If it fails only because memory regions overflow, links again so that there is an
// image to measure and for later actions to read, and prints "<excess bytes> <regions>". The
// linker's messages go to standard error.
//
// GNU ld writes such an image with --noinhibit-exec. lld never does, so it gets a copy of the
// linker script in which the overflowing regions are longer.
#include <algorithm>
#include <optional>
#include <print>
#include <regex>

#include "binary/link_artifacts.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/process.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

class RegionLengthOverride {
 public:
  RegionLengthOverride(const Arguments& command, const Overflow& overflow) {
    for (const LinkValue& directory : find_link_values(command, "-L", "--library-path"))
      search_directories_.emplace_back(directory.value);
    const std::string regions = replace_all(overflow.regions, ", ", "|");
    length_pattern_ = R"(\b()" + regions + R"()\s*(\([^)]*\))?\s*:[^,]*,\s*\w+\s*=)";
    constexpr std::int64_t kPageSize = 4096;
    replacement_ = std::format("$& {} +", (overflow.bytes / kPageSize + 2) * kPageSize);
  }

  void replace_scripts(Arguments& command) const {
    for (const auto& [option, script, index] : find_link_values(command, "-T", "--script")) {
      if (find_script(script).empty()) continue;  // An option such as -Ttext=0.
      const std::string copy = "smartest-" + compute_digest(join(command) + script).hex() + ".ld";
      write_file(copy, std::regex_replace(expand_includes(script), length_pattern_, replacement_));
      command[index].replace(command[index].rfind(script), script.size(), copy);
    }
  }

 private:
  fs::path find_script(const std::string& script) const {
    for (const fs::path& directory : search_directories_) {
      if (fs::is_regular_file(directory / script)) return directory / script;
    }
    return {};
  }

  std::string expand_includes(const std::string& script) const {
    static const std::regex include(R"re(^\s*INCLUDE\s+(?:"([^"]+)"|([^\s;]+)))re");
    std::string text;
    for (const std::string& line : split(read_file(find_script(script)), "\n")) {
      std::smatch match;
      const bool is_include = std::regex_search(line, match, include) &&
                              !find_script(match.str(1) + match.str(2)).empty();
      text +=
          is_include ? expand_includes(match.str(1) + match.str(2)) + match.suffix().str() : line;
      text += '\n';
    }
    return text;
  }

  std::vector<fs::path> search_directories_{"."};
  std::regex length_pattern_;
  std::string replacement_;
};

// Returns the path of the map, and adds the option for one if `command` has none.
fs::path request_map(Arguments& command) {
  constexpr std::string_view kMapOption = "-Map=";
  const auto is_map_option = [&](const std::string& text) { return text.starts_with(kMapOption); };
  if (std::ranges::none_of(command, is_map_option)) {
    command.insert(command.end(), {"-Xlinker", std::format("{}smartest-{}.map", kMapOption,
                                                           compute_digest(join(command)).hex())});
  }
  return std::ranges::find_last_if(command, is_map_option).front().substr(kMapOption.size());
}

// Returns no value if the link fails for another reason than an overflow.
std::optional<Overflow> force_output(Arguments command, const fs::path& image,
                                     const std::string& messages) {
  const Overflow reported = read_overflow(messages);
  if (reported.other_errors) return std::nullopt;
  const bool is_lld = messages.contains("': overflowed by");
  if (is_lld) RegionLengthOverride(command, reported).replace_scripts(command);
  const fs::path map = request_map(command);
  command.insert(command.end(), {"-Wl,--noinhibit-exec", "-Wl,--no-fatal-warnings"});
  if (!run({command}).ok() || !fs::exists(image)) return std::nullopt;
  const Overflow overflow =
      std::ranges::max(reported, read_overflow_from_map(image, map), {}, &Overflow::bytes);
  return overflow.bytes > 0 ? std::optional(overflow) : std::nullopt;
}

int run_link(const Arguments& command, const fs::path& image) {
  const ProcessResult result = run({command});
  std::print(stderr, "{}", result.output);
  if (result.ok()) return 0;
  const std::optional<Overflow> overflow = force_output(command, image, result.output);
  if (!overflow) return result.code;
  std::println("{} {}", overflow->bytes, overflow->regions);
  return 0;
}

}  // namespace
}  // namespace smartest

int main(int argument_count, char** arguments) {
  try {
    if (argument_count < 3) throw smartest::Error("expected <image> <link command>...");
    return smartest::run_link({arguments + 2, arguments + argument_count}, arguments[1]);
  } catch (const std::exception& error) {
    std::println(stderr, "smartest-relink: {}", error.what());
    return 1;
  }
}
