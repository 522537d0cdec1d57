#include "source/source_analysis.h"

#include "source/features.h"

namespace smartest {

std::vector<std::optional<std::string>> analyze_sources(Executor& executor,
                                                        const TranslationUnits& units,
                                                        const std::string& mode) {
  const auto get_digest = [&](std::size_t i) {
    return executor.scanner.get_scan(*units[i]).digest;
  };
  const auto compute_key = [&](std::size_t i) {
    return Hasher().add(mode).add(SMARTEST_VERSION).add(get_digest(i)).digest();
  };
  std::vector<std::optional<std::string>> outputs(units.size());
  std::vector<Job> jobs;
  std::vector<std::size_t> unit_indexes;
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (const auto cached = executor.cache.get(compute_key(i))) {
      outputs[i] = cached->at(0);
      continue;
    }
    const TranslationUnit& unit = *units[i];
    unit_indexes.push_back(i);
    jobs.push_back({{make_analysis_command(mode, {unit.arguments, unit.directory}, unit.language,
                                           executor.scanner.get_scan(unit).text)},
                    unit.directory});
  }
  executor.runner.run(jobs, [&](std::size_t job, const JobResult& result) {
    if (!result.ok()) return;
    const std::size_t i = unit_indexes[job];
    executor.cache.put(compute_key(i), get_digest(i), {result.out});
    outputs[i] = result.out;
  });
  return outputs;
}

}  // namespace smartest
