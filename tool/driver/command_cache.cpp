#include <print>
#include "build/cache.h"
#include "driver/command_line.h"
#include "report/wording.h"
#include "support/error.h"

namespace smartest {
namespace {

fs::path select_cache_directory(const ParsedOptions& arguments) {
  if (arguments.given("cache_dir")) return arguments.one("cache_dir");
  const BuildTree tree =
      read_build_tree(parse_request(arguments).build_dir, arguments.one("config"));
  const std::vector<Call> calls = read_calls(tree);
  return get_cache_directory(calls.empty() ? Keywords{} : calls[0].keywords, tree);
}

void show_and_trim_cache(const ParsedOptions& arguments) {
  const fs::path directory = select_cache_directory(arguments);
  const std::int64_t max_bytes =
      arguments.given("clear") ? 0 : parse_bytes("--trim", arguments.one("trim", "0"));
  if (!fs::is_directory(directory)) {
    std::print("There is no cache in {} yet.\n", directory.string());
    return;
  }
  Cache cache(directory);
  if (arguments.given("clear") || arguments.given("trim")) cache.trim(max_bytes);
  const Cache::Usage usage = cache.get_usage();
  std::print("{}: {} in {} bytes. It trims itself at {} MiB.\n", cache.get_file().string(),
             format_count(usage.entries, "result"), format_with_commas(usage.bytes),
             Cache::kMaxBytes >> 20);
}

}  // namespace

Subcommand make_cache_command() {
  return {"cache",
          "Show the fitness cache, or trim it",
          "smartest cache -B build --trim 100M",
          {{"-B,--build", "DIR", "The build tree whose cache it is (build, or here)"},
           {"--config", "NAME", "The configuration, where the tree has several"},
           {"--cache-dir", "DIR", "The cache itself"},
           {"--trim", "BYTES", "Drop the results longest unused, down to this size"},
           {"--clear", "", "Drop all results", Parameter::Takes::kNothing}},
          show_and_trim_cache};
}

}  // namespace smartest
