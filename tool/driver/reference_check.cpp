#include "driver/reference_check.h"

#include <algorithm>
#include <format>

#include "config/function_attributes.h"
#include "config/lowering.h"
#include "driver/generated_files.h"
#include "support/error.h"
#include "validate/reference_build.h"

namespace smartest {
namespace {

// The other targets' lock files must apply there too, since they may own libraries of this one.
void copy_lock_files(const fs::path& from, const fs::path& to) {
  fs::remove_all(to);
  std::error_code ignored;  // `from` does not exist before the first tuning.
  for (const fs::path& variant : fs::directory_iterator(from, ignored)) {
    if (variant.filename() == "launch.sh") write_file(to / "launch.sh", read_file(variant));
    if (!fs::exists(variant / "toolchain.cmake", ignored)) continue;
    for (const fs::directory_entry& file : fs::directory_iterator(variant)) {
      if (file.is_regular_file())
        write_file(to / file.path().lexically_relative(from), read_file(file));
    }
  }
}

std::map<std::string, std::int64_t> sum_function_sizes(const Measurement& image) {
  std::map<std::string, std::int64_t> sizes;
  for (const SymbolSize& symbol : image.symbols) {
    if (symbol.is_function) sizes[symbol.name] += symbol.sizes.flash;
  }
  return sizes;
}

std::unexpected<Violation> fail_reference_build(std::string message, std::string_view remedy,
                                                TranslationUnits suspect_units = {}) {
  return std::unexpected(Violation{.kind = Violation::Kind::reference_build,
                                   .message = std::move(message),
                                   .suspect_units = std::move(suspect_units),
                                   .remedy = std::string(remedy)});
}

CheckResult check_flags_applied(const FlagOverlay& overlay, const ReferenceBuild::Result& built) {
  for (const auto& [unit, flags] : overlay.flags) {
    const auto command = built.compile_commands.find(unit->object);
    if (command != built.compile_commands.end() &&
        !std::ranges::contains_subrange(command->second, unpin_directive_format(flags))) {
      return fail_reference_build(
          "the generated files do not get their flags into its command",
          "Name the file in its target's sources without a generator expression, and keep <FLAGS> "
          "in the compile rule.",
          {unit});
    }
  }
  if (std::ranges::contains_subrange(built.link_command, overlay.link)) return {};
  return fail_reference_build("the project's link rule does not pass on link options",
                              "Put <LINK_FLAGS> in the rule.");
}

class ReferenceCheck {
 public:
  ReferenceCheck(const TuningJob& job, Executor& executor, const fs::path& tree_directory)
      : job_(job), executor_(executor), build_(*job.target.project, executor, tree_directory) {}

  // Stages the generated files for `config`, and builds with them.
  CheckResult check_config(const TuningConfig& config) {
    const FlagOverlay overlay = lower_config(config);
    if (const auto known = results_.find(overlay); known != results_.end()) return known->second;
    const fs::path staged = job_.get_tree().get_work_directory() / ".tuning";
    copy_lock_files(job_.settings.output_dir, staged);
    write_generated_files(job_, executor_, config, staged);
    return results_[overlay] = check_files(overlay, staged, job_.variant_directory.filename());
  }

  CheckResult check_files(const FlagOverlay& overlay, const fs::path& output_directory,
                          const std::string& variant) {
    const ReferenceBuild::Result built = build_.build(output_directory, variant);
    if (built.compile_commands.empty()) {
      throw Error(
          "CMake cannot configure a second tree of this project with the generated files, so "
          "nothing was written. It must configure from scratch, with the settings in its "
          "cache:\n{}",
          built.configure_output);
    }
    return check_flags_applied(overlay, built).and_then([&] {
      return compare_images(overlay, built);
    });
  }

  // Builds the baseline, and returns whether two builds of it differ, as with a time stamp. If so,
  // later checks compare only sizes. Throws BaselineMismatch if even those differ.
  bool detect_unreproducible_baseline() {
    compares_only_sizes_ = true;
    results_.clear();
    if (const CheckResult result = check_config({}); !result) {
      build_.discard();
      throw BaselineMismatch{result.error().message +
                             (last_failure_.empty() ? "" : "\n" + last_failure_)};
    }
    return compares_only_sizes_ = !was_last_image_identical_;
  }

 private:
  CheckResult compare_images(const FlagOverlay& overlay, const ReferenceBuild::Result& built) {
    const ActionOutput expected = executor_.measure(overlay).value_or(ActionOutput{});
    last_failure_ = built.image.error_or("");
    was_last_image_identical_ =
        !built.image || built.image->measured.fingerprint == expected.measured.fingerprint;
    if (!built.image) {
      const bool only_overflows = expected.overflow.bytes > 0 && !built.overflow.other_errors;
      if (only_overflows &&
          (built.overflow.bytes == 0 || built.overflow.bytes == expected.overflow.bytes))
        return {};
      Violation violation =
          describe_build_failure("by the project's own rules it", built.image.error());
      violation.kind = Violation::Kind::reference_build;
      for (const auto& [unit, flags] : overlay.flags) {
        if (violation.message.contains(unit->source.filename().native() + ':'))
          violation.suspect_units.push_back(unit);
      }
      return std::unexpected(std::move(violation));
    }
    if (was_last_image_identical_) return {};
    // A date, or the name of the build directory, does not change the functions.
    const Measurement& actual = built.image->measured;
    const auto function_sizes = sum_function_sizes(actual);
    const bool has_same_functions =
        function_sizes.empty() || function_sizes == sum_function_sizes(expected.measured);
    if (has_same_functions &&
        (built.embeds_path || (compares_only_sizes_ && actual.sizes == expected.measured.sizes)))
      return {};
    return fail_reference_build(
        std::format("the project's own build gives another image, of {} bytes rather than {}",
                    format_with_commas(actual.sizes.flash),
                    format_with_commas(expected.measured.sizes.flash)),
        get_default_remedy(Violation::Kind::reference_build));
  }

  const TuningJob& job_;
  Executor& executor_;
  ReferenceBuild build_;
  std::map<FlagOverlay, CheckResult> results_;
  bool compares_only_sizes_ = false;
  bool was_last_image_identical_ = true;
  std::string last_failure_;
};

}  // namespace

CheckResult check_committed_files(const TuningJob& job, Executor& executor,
                                  const FlagOverlay& overlay) {
  const TemporaryDirectory directory(executor.runner.get_scratch_directory());
  ReferenceCheck check(job, executor, directory.path() / "tree");
  const auto check_files = [&] {
    return check.check_files(overlay, job.variant_directory.parent_path(), job.settings.variant);
  };
  CheckResult result = check_files();
  try {
    return !result && check.detect_unreproducible_baseline() ? check_files() : result;
  } catch (const BaselineMismatch&) {
    return result;
  }
}

TuningConfig verify_with_reference_build(const TuningJob& job, const SearchContext& context,
                                         const TuningConfig& config) {
  context.observer.start_stage("building the result by the project's own rules", 0);
  const BuildTree& tree = job.get_tree();
  ReferenceCheck check(job, context.executor,
                       tree.get_work_directory() / (".tree-" + to_lower(tree.config)));
  if (check.check_config(config)) return config;
  if (check.detect_unreproducible_baseline()) {
    context.log.add_note(
        "Two builds of this project differ, as when it holds the time, so only their sizes could "
        "be compared.");
  }
  TuningConfig kept = context.validator.apply_valid_changes(
      {}, config, std::bind_front(&ReferenceCheck::check_config, &check));
  return context.objective.is_better(kept, {}) ? kept : TuningConfig{};
}

}  // namespace smartest
