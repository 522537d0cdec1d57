#include "build/graph_execution.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

class CountingRunner : public NinjaRunner {
 public:
  using NinjaRunner::NinjaRunner;

  void run(const std::vector<Job>& jobs, const OnResult& on_result) override {
    if (!jobs.empty()) ++batch_count;
    NinjaRunner::run(jobs, on_result);
  }

  int batch_count = 0;
};

struct GraphFixture {
  BuildAction create_action(const std::string& script,
                            std::vector<ActionId> dependencies = {}) const {
    return {BuildAction::Kind::kCustom,
            {.commands = {{"sh", "-c", script}},
             .directory = directory.path(),
             .dependencies = std::move(dependencies)}};
  }

  BuildAction create_cached_compile(const std::string& source) const {
    BuildAction action = create_action("echo '" + source + "' | gcc -c -x c - -o a.o");
    action.kind = BuildAction::Kind::kCompile;
    action.output = directory.path() / "a.o";
    action.key = ContentKey{compute_digest(source), {}, &no_inputs};
    return action;
  }

  std::vector<ActionResult> execute(const ActionGraph& graph) {
    return execute_graph(graph, runner, action_cache, counters);
  }

  TemporaryDirectory directory;
  CountingRunner runner{directory.path() / "scratch", "ninja", 4};
  Cache cache{directory.path() / "cache"};
  InputDigests input_digests;
  ActionCache action_cache{cache, input_digests};
  ExecutionCounters counters;
  std::vector<const InputDigests::File*> no_inputs;
};

TEST_CASE_FIXTURE(GraphFixture, "a graph runs as one batch, each action after its dependencies") {
  const std::vector<ActionResult> results =
      execute({create_action("sleep 0.1; echo a >a"), create_action("cat a a >b", {0}),
               create_action("cat a >c", {0}), create_action("cat b c >d", {1, 2})});
  CHECK(results[3].has_value());
  CHECK(read_file(directory.path() / "d") == "a\na\na\n");
  CHECK(runner.batch_count == 1);
}

TEST_CASE_FIXTURE(GraphFixture, "a failure skips only its dependents, which report its error") {
  const std::vector<ActionResult> results =
      execute({create_action("echo failed; exit 1"), create_action("touch skipped", {0}),
               create_action("touch skipped", {1}), create_action("true")});
  CHECK(results[2].error_or("") == "failed");
  CHECK(results[3].has_value());
  CHECK_FALSE(fs::exists(directory.path() / "skipped"));
}

TEST_CASE_FIXTURE(GraphFixture, "a cached action restores its output and copies without running") {
  BuildAction compile = create_cached_compile("const char table[24] = {1};");
  compile.output_copies = {directory.path() / "copy.o"};
  const ActionGraph graph{compile, create_action("cmp a.o copy.o && rm a.o copy.o", {0})};
  const std::vector<ActionResult> first = execute(graph);
  const std::vector<ActionResult> second = execute(graph);
  CHECK(first[1].has_value());
  CHECK(second[1].has_value());
  CHECK(second[0].value().measured.fingerprint == first[0].value().measured.fingerprint);
  CHECK(counters.compiles == 1);
  CHECK(counters.cache_hits == 1);
}

TEST_CASE_FIXTURE(GraphFixture, "a diagnosed error is cached, and a crash is not") {
  BuildAction compile = create_cached_compile("int x = ;");
  CHECK(execute({compile})[0].error_or("").contains("error"));
  CHECK(execute({compile})[0].error_or("").contains("error"));
  CHECK(counters.compiles == 1);

  compile = create_cached_compile("int x;");
  compile.job.commands = {{"sh", "-c", "kill -KILL $$"}};
  execute({compile});
  execute({compile});
  CHECK(counters.compiles == 3);
}

}  // namespace
}  // namespace smartest
