#include "source/source_facts.h"

#include "source/source_analysis.h"

namespace smartest {
namespace {

SourceFacts parse_facts(const std::string& output) {
  SourceFacts facts{.is_parsed = true};
  for (const std::string& line : split(output, "\n")) {
    const std::vector<std::string> cells = split(line, "\t");
    if (cells.size() != 4) continue;
    std::vector<SourceFacts::Fact>& list = cells[0] == "pinned"    ? facts.pinned_functions
                                           : cells[0] == "barrier" ? facts.barrier_functions
                                                                   : facts.used_variables;
    list.push_back({cells[1], cells[2], cells[3] == "-" ? "" : cells[3]});
  }
  return facts;
}

}  // namespace

std::vector<SourceFacts> load_source_facts(Executor& executor, const TranslationUnits& units) {
  std::vector<SourceFacts> facts;
  for (const std::optional<std::string>& output : analyze_sources(executor, units, "--facts"))
    facts.push_back(output ? parse_facts(*output) : SourceFacts{});
  return facts;
}

}  // namespace smartest
