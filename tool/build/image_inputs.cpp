#include "build/image_inputs.h"

#include <algorithm>

#include "build/cache_encryption.h"
#include "build/sandbox_jobs.h"
#include "project/commands.h"

namespace smartest {
namespace {

constexpr std::uint64_t kLinkKeyVersion = 4;

// Returns what may be file names in a linker's --verbose output.
std::vector<std::string> parse_linker_trace(const std::string& trace) {
  std::vector<std::string> names;
  for (const std::string& line : split(trace, "\n")) {
    for (const std::string_view prefix :
         {"ttempt to open ", "opened script file ", "lld: ", "lld-"}) {
      const std::size_t offset = line.find(prefix);
      if (offset == std::string::npos) continue;
      const std::size_t start =
          prefix == "lld-" ? line.find(' ', offset) + 1 : offset + prefix.size();
      names.push_back(replace_all(line.substr(start), " succeeded", ""));
    }
  }
  return names;
}

// Such as version scripts and specs, which not every linker's trace shows.
std::vector<std::string> list_operands(const Arguments& command) {
  std::vector<std::string> names;
  for (std::size_t i = 1; i < command.size(); ++i) {
    for (const std::string& piece :
         split(command[i].substr(command[i].starts_with("-T") ? 2 : 0), ","))
      names.push_back(piece.starts_with('-') ? piece.substr(piece.find('=') + 1) : piece);
  }
  return names;
}

// A toolchain file that appends to the flags repeats them in a tree's first configuration.
Arguments list_portable_flags(const Arguments& command) {
  return {std::from_range, std::set<std::string>(std::from_range, remove_path_flags(command))};
}

}  // namespace

ImageInputs::ImageInputs(const TargetGraph& graph, const BaselineProfile& profile,
                         const Build& baseline, UnitScanner& scanner, Runner& runner)
    : graph_(graph),
      scanner_(scanner),
      baseline_fingerprint_(baseline.images.at(&graph.get_target())->measured.fingerprint) {
  const Slice& slice = graph.get_slice();
  Hasher family;
  family.add(kLinkKeyVersion).add(to_string(graph.get_target().kind)).add(baseline_fingerprint_);
  for (const Target* target : slice.targets) {
    for (const Arguments& command : target->commands)
      family.add(scanner.remove_root_paths(command));
    if (graph.runs_post_build(*target)) hash_post_build_inputs(*target, family);
  }
  // Scanned units are in each image's key instead.
  for (const TranslationUnit* unit : slice.units) {
    if (!graph.is_scanned(*unit))
      family.add(get_measurement_or_empty(baseline.objects.at(unit)).fingerprint);
  }
  // The inputs of a script are unknown, so such images are cached for this run only.
  if (!slice.generated.empty() || !profile.pre_link_targets.empty())
    family.add(runner.get_scratch_directory().native());
  if (graph.get_target().is_linked()) trace_link_inputs(profile, *baseline.sandbox, runner);
  for (const InputDigests::File* file : link_inputs_) family.add(file->content);
  family_ = stretch_digest(family.digest());
  sorted_link_inputs_ = link_inputs_;
  std::ranges::sort(sorted_link_inputs_);
}

// The reference build detects a result that is stale because of an input that is not named.
void ImageInputs::hash_post_build_inputs(const Target& library, Hasher& hasher) const {
  hasher.add(scanner_.remove_root_paths(library.post_build.lines));
  for (const Command& command : list_commands(library.post_build)) {
    for (const fs::path& file : list_named_files(command)) {
      std::error_code not_a_file;
      if (is_within(file, graph_.get_scope().tree->source_dir) && !scanner_.is_generated(file) &&
          file != library.output && fs::is_regular_file(file, not_a_file))
        hasher.add(scanner_.input_digests.get_file(file).content);
    }
  }
}

void ImageInputs::trace_link_inputs(const BaselineProfile& profile, const Sandbox& sandbox,
                                    Runner& runner) {
  Job job = create_link_job(graph_, sandbox, graph_.get_target(), {}, {});
  std::vector<std::string> names = list_operands(job.commands[0]);
  job.commands[0].emplace_back("-Wl,--verbose");
  const JobResult result = runner.run_one(profile.isolates_links ? sandbox.isolate_job(job) : job);
  names.append_range(parse_linker_trace(result.out + '\n' + result.err));
  const fs::path scratch_directory = fs::canonical(runner.get_scratch_directory());
  std::set<fs::path> seen;
  for (const TranslationUnit* unit : graph_.get_slice().units)
    seen.insert(fs::weakly_canonical(unit->object));
  for (const std::string& name : names) {
    std::error_code not_a_file;
    const fs::path file = fs::canonical(job.directory / name, not_a_file);
    if (fs::is_regular_file(file, not_a_file) && !is_within(file, scratch_directory) &&
        seen.insert(file).second)
      link_inputs_.push_back(&scanner_.input_digests.get_file(file));
  }
}

ContentKey ImageInputs::compute_key(const FlagOverlay& overlay) const {
  Hasher hasher;
  hasher.add(family_).add(overlay.link);
  for (const TranslationUnit* unit : graph_.get_slice().units) {
    if (graph_.is_scanned(*unit))
      hasher.add(scanner_.compute_key(graph_.get_compile(overlay, *unit)));
  }
  return {hasher.digest(), family_, &sorted_link_inputs_};
}

Digest ImageInputs::compute_portable_digest() const {
  Hasher hasher;
  hasher.add(baseline_fingerprint_);
  for (const TranslationUnit* unit : get_units(graph_.get_target())) {
    if (!graph_.is_scanned(*unit)) continue;
    hasher.add(scanner_.get_scan(*unit).portable_digest).add(list_portable_flags(unit->arguments));
    hasher.add(graph_.get_compile({}, *unit).flags);
  }
  for (const Arguments& command : graph_.get_target().commands)
    hasher.add(list_portable_flags(command));
  for (const InputDigests::File* file : link_inputs_) {
    if (!scanner_.is_generated(file->path)) hasher.add(file->content);
  }
  return hasher.digest();
}

void ImageInputs::require_unchanged() const {
  for (const InputDigests::File* file : link_inputs_) InputDigests::require_unchanged(*file);
  for (const TranslationUnit* unit : graph_.get_image_units()) {
    if (!graph_.is_scanned(*unit)) continue;
    for (const InputDigests::File* file : scanner_.get_scan(*unit).files)
      InputDigests::require_unchanged(*file);
  }
}

void ImageInputs::remove_cache_entries(Cache& cache) const {
  cache.remove_family(family_);
  for (const TranslationUnit* unit : graph_.get_image_units()) {
    if (graph_.is_scanned(*unit)) cache.remove_family(scanner_.get_scan(*unit).digest);
  }
}

}  // namespace smartest
