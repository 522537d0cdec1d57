// Strategies for spaces that are small enough to try every value.
#include "search/strategies.h"

namespace smartest {

// A coroutine outlives its call, so it must own `should_stop`.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
Task<> select_greedily(Search& search, std::function<bool(const Option&)> should_stop) {
  const std::vector<Option>& options = search.space().options;
  for (std::size_t option = 0; option < options.size() && !should_stop(options[option]); ++option) {
    std::vector<Candidate> batch;
    for (std::size_t value = 1; value < options[option].values.size(); ++value)
      batch.push_back(search.best().with(option, value));
    co_await search.score(batch);
  }
}

Task<> select_subset(Search& search) {
  const std::size_t option_count = search.space().options.size();
  Candidate all;
  for (std::size_t option = 0; option < option_count; ++option) all.set(option, 1);
  co_await search.score_one(all);
  for (std::size_t option = 0; option < option_count; ++option)
    co_await search.score_one(search.best().with(option, search.best().get(option) == 0 ? 1 : 0));
}

}  // namespace smartest
