// smartest-emulator explore <baseline> <seed>
// smartest-emulator compare <baseline> <scenarios> <candidate> [<functions>]
// smartest-emulator trace <image> [<scenarios> <number>]
//
// `explore` prints scenarios and `compare` an EmulationResult, each as one line of JSON. For an
// unsupported image, that holds only "unsupported_reason". If the emulator itself fails, it prints
// the cause and exits with status 1. <functions> has a name on each line.
// `trace` lists the events of one scenario with their values. The tuner never runs it.
#include <sys/resource.h>

#include <format>
#include <iostream>
#include <print>

#include "compare.h"
#include "validate/emulation_result_json.h"

namespace smartest::emulator {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Override, event, mask, value, persistent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IgnoredEventRange, first, last, address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scenario, overrides, length, ignored_ranges, pointers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Loader, clears_variables, enables_fpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScenarioSuite, loader, scenarios, limit, executed_functions)

namespace {

using nlohmann::json;

ScenarioSuite read_suite(const fs::path& path) {
  return json::parse(read_file(path)).get<ScenarioSuite>();
}

json run_explore(const Arguments& arguments) {
  const ElfFile file(arguments[1]);
  return make_suite(file, Image(file), std::stoull(arguments[2]));
}

json run_compare(const Arguments& arguments) {
  const std::vector<std::string> functions =
      arguments.size() > 4 ? split(read_file(arguments[4]), "\n") : std::vector<std::string>();
  return compare(Image(ElfFile(arguments[1])), Image(ElfFile(arguments[3])),
                 read_suite(arguments[2]), functions);
}

void run_trace(const Arguments& arguments) {
  const Image image{ElfFile(arguments[1])};
  ScenarioSuite suite;
  Scenario scenario{.length = 1000};
  if (arguments.size() > 2) {
    suite = read_suite(arguments[2]);
    scenario = suite.scenarios.at(std::stoul(arguments[3]));
  }
  Machine machine(image, suite.loader);
  const Trace& trace = machine.run(scenario.overrides, {scenario.length, kMaxEventTimeout});
  for (std::size_t i = 0; i < trace.events.size(); ++i) {
    const Event& event = trace.events[i];
    const bool is_access = event.kind <= Event::Kind::kWrite;
    std::println("{:5} {} {}{}: {:#x}", i, describe_location(image, event.pc),
                 describe_event(trace, i),
                 is_access ? std::format(" at {:#010x}", event.address) : "", event.value);
  }
}

void print_json(const json& result) {
  std::cout << result.dump(-1, ' ', false, json::error_handler_t::replace) << '\n';
}

int run_command(const Arguments& arguments) {
  const std::size_t count = arguments.size();
  if (count == 3 && arguments[0] == "explore") {
    print_json(run_explore(arguments));
  } else if ((count == 4 || count == 5) && arguments[0] == "compare") {
    print_json(run_compare(arguments));
  } else if ((count == 2 || count == 4) && arguments[0] == "trace") {
    run_trace(arguments);
  } else {
    std::cerr
        << "usage: smartest-emulator explore <baseline> <seed>\n"
           "       smartest-emulator compare <baseline> <scenarios> <candidate> [<functions>]\n"
           "       smartest-emulator trace <image> [<scenarios> <number>]\n";
    return 2;
  }
  return 0;
}

}  // namespace

}  // namespace smartest::emulator

int main(int argc, char** argv) {
  // Every budget is in instructions. This is only for a fault in Unicorn itself.
  constexpr rlimit kCpuSeconds{300, 300};
  setrlimit(RLIMIT_CPU, &kCpuSeconds);
  try {
    return smartest::emulator::run_command({argv + 1, argv + argc});
  } catch (const smartest::emulator::UnsupportedImage& error) {
    smartest::emulator::print_json({{"unsupported_reason", error.what()}});
    return 0;
  } catch (const std::bad_alloc&) {
    std::cerr << "out of memory\n";
    return 1;
  } catch (const nlohmann::json::exception&) {  // Its message would quote the scenarios.
    std::cerr << "the file <scenarios> is not the output of `explore`\n";
    return 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
