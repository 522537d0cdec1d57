#include "config/flag_prober.h"

#include <algorithm>

#include "support/error.h"

namespace smartest {
namespace {

using Group = std::vector<std::size_t>;

// Group testing: a thousand flags take some dozens of compiles, since most groups pass, and the
// diagnostics of a failed one usually name the rejected flags.
class ProbeRun {
 public:
  ProbeRun(Executor& executor, std::vector<std::string> driver, fs::path directory,
           const std::vector<Value>& values)
      : executor_(executor),
        driver_(std::move(driver)),
        directory_(std::move(directory)),
        values_(values),
        scratch_(executor.runner.get_scratch_directory()) {
    write_file(get_source_path(), "int probe(int x);\nint probe(int x) { return x + 1; }\n");
  }

  // Calls `on_result` for each of `indices`, whose values all have link flags or all have none.
  void probe_values(const Group& indices,
                    const std::function<void(std::size_t, bool, bool is_cacheable)>& on_result) {
    if (indices.empty()) return;
    const bool links = !values_[indices[0]].link.empty();
    JobResult plain;
    executor_.runner.run({make_job({}, links, 0)},
                         [&](std::size_t, JobResult result) { plain = std::move(result); });

    // Adjacent values belong to one option, of which the last would override the others.
    const bool override_each_other = needs_launcher(values_[indices[0]].compile);
    std::vector<Group> groups(std::min(
        indices.size(),
        override_each_other ? indices.size() : std::max<std::size_t>(16, indices.size() / 24)));
    for (std::size_t i = 0; i < indices.size(); ++i)
      groups[i % groups.size()].push_back(indices[i]);
    while (!groups.empty()) {
      std::vector<Job> jobs;
      jobs.reserve(groups.size());
      for (const Group& group : groups) jobs.push_back(make_job(group, links, jobs.size()));
      std::vector<JobResult> results(jobs.size());
      executor_.runner.run(
          jobs, [&](std::size_t i, JobResult result) { results[i] = std::move(result); });
      std::vector<Group> next;
      for (std::size_t i = 0; i < groups.size(); ++i) {
        const JobResult& result = results[i];
        const bool is_accepted = result.ok() && (result.err.empty() || result.err == plain.err);
        if (is_accepted || groups[i].size() == 1) {
          const bool is_cacheable = plain.ok() && !result.timed_out && result.code < 128;
          for (const std::size_t value : groups[i]) on_result(value, is_accepted, is_cacheable);
        } else {
          split_group(groups[i], result.err, next);
        }
      }
      groups = std::move(next);
    }
  }

 private:
  fs::path get_source_path() const { return scratch_.path() / "probe.c"; }

  Job make_job(const Group& group, bool links, std::size_t number) const {
    std::vector<std::string> arguments = driver_;
    if (!links)
      std::erase_if(arguments, [](auto& flag) {
        return matches_any_glob({"-fuse-ld=*", "--ld-path=*", "-flto*"}, flag);
      });
    for (const std::size_t value : group) {
      arguments.append_range(values_[value].compile);
      arguments.append_range(values_[value].link);
    }
    if (needs_launcher(arguments))
      arguments.insert(arguments.begin(), {"sh", get_data_file("cmake/launch.sh")});
    arguments.append_range(links ? std::vector<std::string>{"-nostdlib", "-Wl,-e,0"}
                                 : std::vector<std::string>{"-c"});
    arguments.insert(arguments.end(),
                     {get_source_path(), "-o", scratch_.path() / std::to_string(number)});
    return {{arguments}, directory_, ResourceUsage{}.get_candidate_limit()};
  }

  void split_group(const Group& group, const std::string& diagnostics,
                   std::vector<Group>& parts) const {
    Group rest;
    for (const std::size_t index : group) {
      const Value& value = values_[index];
      const std::string& flag = (value.compile.empty() ? value.link : value.compile).back();
      std::string name = replace_all(replace_all(flag, "--param=", ""), "-Wl,", "");
      name = name.substr(0, name.find('='));
      if (diagnostics.contains(name))
        parts.push_back({index});
      else
        rest.push_back(index);
    }
    if (rest.size() == group.size()) {
      const auto middle = rest.begin() + std::ssize(rest) / 2;
      parts.emplace_back(middle, rest.end());
      rest.erase(middle, rest.end());
    }
    if (!rest.empty()) parts.push_back(rest);
  }

  Executor& executor_;
  std::vector<std::string> driver_;
  fs::path directory_;
  const std::vector<Value>& values_;
  TemporaryDirectory scratch_;
};

}  // namespace

FlagProber create_flag_prober(Executor& executor, const TranslationUnit& unit,
                              const Arguments& link_flags) {
  std::vector<std::string> driver{unit.arguments[0]};
  driver.append_range(get_machine_flags(unit.arguments));
  for (const std::string& flag : link_flags) {
    if (matches_any_glob({"-fuse-ld=*", "--ld-path=*", "-flto*"}, flag)) driver.push_back(flag);
  }
  driver.insert(driver.end(), {"-Os", "-x", unit.language});
  const Digest family = Hasher()
                            .add("probe")
                            .add(executor.scanner.get_compiler(unit).identity)
                            .add(executor.scanner.remove_root_paths(driver))
                            .digest();

  return [&executor, driver, family, directory = unit.directory](const std::vector<Value>& values) {
    const auto key = [&](std::size_t i) {
      return Hasher().add(family).add(values[i].compile).add(values[i].link).digest();
    };
    std::vector<bool> is_supported(values.size(), true);
    Group compiled;
    Group linked;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i].compile.empty() && values[i].link.empty()) continue;
      if (const std::optional<std::vector<std::string>> cached = executor.cache.get(key(i))) {
        is_supported[i] = cached->at(0) == "yes";
      } else {
        (values[i].link.empty() ? compiled : linked).push_back(i);
      }
    }
    ProbeRun probes(executor, driver, directory, values);
    for (const Group* group : {&compiled, &linked}) {
      probes.probe_values(*group, [&](std::size_t i, bool is_accepted, bool is_cacheable) {
        is_supported[i] = is_accepted;
        if (is_cacheable) executor.cache.put(key(i), family, {is_accepted ? "yes" : "no"});
      });
    }
    return is_supported;
  };
}

}  // namespace smartest
