#include "lockfile/lock_file.h"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <regex>
#include <set>

#include "lockfile/cmake_syntax.h"
#include "lockfile/identity.h"
#include "lockfile/lock_file_format.h"
#include "lockfile/shared_rules.h"
#include "support/error.h"
#include "support/hash.h"

namespace smartest {
namespace {

const std::vector<std::string> kFallbackFiles = {"fallback/CMakeLists.txt",
                                                 "fallback/SmartestConfig.cmake",
                                                 "fallback/SmartestConfigVersion.cmake"};

// Every run rewrites the result, so git is told to keep both branches' lines rather than stop.
constexpr std::string_view kGitAttributes = "# Written by Smartest.\n*.result merge=union\n";

void check_directory_is_writable(fs::path directory) {
  while (!fs::exists(directory) && directory.has_relative_path())
    directory = directory.parent_path();
  if (!fs::is_directory(directory) || access(directory.c_str(), W_OK | X_OK) != 0) {
    throw Error("cannot write in {}. Make it a writable directory, or set SMARTEST_OUTPUT_DIR.",
                directory.string());
  }
}

bool is_user_file(const fs::path& file) {
  if (!fs::exists(file)) return false;
  const std::string text = read_file(file);
  constexpr std::string_view kHeader = "# Written by Smartest";
  // A crash can leave a prefix of a generated file, padded with NUL bytes.
  const bool is_partial_header = kHeader.starts_with(trim(text.substr(0, text.find('\0'))));
  return !is_partial_header && !is_lock_file(text) && !text.contains(kHeader);
}

void check_is_generated(const fs::path& file) {
  if (!is_user_file(file)) return;
  throw Error(
      "{} was not written by Smartest and will not be replaced. Move it, or set "
      "SMARTEST_OUTPUT_DIR to a directory of its own.",
      file.string());
}

void check_format_of_flags_file(const fs::path& file) {
  if (!fs::exists(file)) return;
  const std::string text = read_file(file);
  std::smatch number;
  if (std::regex_search(text, number, std::regex("Written by Smartest, format ([0-9]{1,9})")) &&
      std::stoi(number[1]) > kLockFileFormat) {
    throw Error("{} has format {}, from a newer Smartest. Upgrade Smartest.", file.string(),
                number.str(1));
  }
}

void check_is_not_work_directory(const fs::path& output_dir, const BuildTree& tree) {
  if (fs::weakly_canonical(output_dir / "") ==
          fs::weakly_canonical(tree.get_work_directory() / "") ||
      (fs::exists(output_dir) && fs::exists(tree.get_work_directory()) &&
       fs::equivalent(output_dir, tree.get_work_directory()))) {
    throw Error(
        "{} is the directory of work files, which must not be committed. Set SMARTEST_OUTPUT_DIR "
        "to another directory.",
        output_dir.string());
  }
}

// One file that stands alone, so that it is replaced in one step.
std::string format_flags_file() {
  const std::vector<std::string> list =
      parse_cmake(fill_template("parts.cmake", {})).at(0).arguments;
  std::string parts;
  for (auto part = list.begin() + 1; part != list.end(); ++part) {
    parts += "\n" + fill_template(*part, {});
  }
  return fill_template("flags.cmake", {{"FORMAT", std::to_string(kLockFileFormat)},
                                       {"PARTS", parts + "\n" + format_flag_conflicts()}});
}

fs::path get_launcher_path(const fs::path& output_dir) {
  const fs::path other_name = output_dir / "smartest-launch.sh";
  const fs::path usual = output_dir / "launch.sh";
  return is_user_file(usual) || fs::exists(other_name) ? other_name : usual;
}

fs::path get_result_path(const fs::path& variant_dir, const std::string& target) {
  return get_lock_file_path(variant_dir, target).replace_extension(".result");
}

fs::path get_private_hashes_path(const fs::path& variant_dir, const BuildTree& tree,
                                 const std::string& target) {
  return tree.get_work_directory() / target /
         ("hashes-" + variant_dir.filename().string() + ".txt");
}

// Ties the private hashes to the committed result that they belong to.
std::string compute_result_key(const std::string& text) {
  const std::size_t start = std::min(text.find("\nresult "), text.size());
  return Hasher().add(split(text.substr(start), " \t\r\n")).digest().hex();
}

// Format 1 kept the values of definitions, and hashes that can give a value away.
void migrate(LockFile& lock_file, const SharedRules& rules) {
  lock_file.identity.definitions =
      rules.collect("normalize_definition", lock_file.identity.definitions);
  lock_file.classes = get_used_classes(lock_file, rules);
  lock_file.has_private_hashes = true;
  for (TunedSource& source : lock_file.sources) {
    if (matches_glob("*.dir/Unity/unity_*", source.name))
      source.name = "<unity>/" + fs::path(source.name).filename().string();
  }
}

bool needs_launcher(const LockFile& lock_file) {
  return std::ranges::any_of(lock_file.sources, [](const TunedSource& source) {
    return join(source.flags).contains("-DSMARTEST_");
  });
}

}  // namespace

std::string get_default_variant(std::string_view processor, std::string_view compiler_id,
                                std::string_view config) {
  const std::string name =
      std::format("{}-{}-{}", processor.empty() ? "unknown" : processor,
                  compiler_id == "GNU" ? "gcc" : compiler_id, config.empty() ? "default" : config);
  return std::regex_replace(to_lower(name), std::regex("[^-a-z0-9_.+]"), "_");
}

fs::path get_variant_directory(const fs::path& output_dir, const std::string& variant) {
  const bool only_lower_case =
      !fs::exists(output_dir / variant) && fs::exists(output_dir / to_lower(variant));
  return output_dir / (only_lower_case ? to_lower(variant) : variant);
}

fs::path get_lock_file_path(const fs::path& variant_dir, const std::string& target) {
  return variant_dir / (target + (to_lower(target) == "toolchain" ? "@target.cmake" : ".cmake"));
}

std::vector<LockFile> read_lock_files(const fs::path& variant_dir, const std::string& cmake) {
  std::vector<LockFile> lock_files;
  if (!fs::is_directory(variant_dir)) return lock_files;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(variant_dir), {})) {
    if (file.extension() != ".cmake" || !fs::is_regular_file(file)) continue;
    const std::string text = read_file(file);
    if (!is_lock_file(text) || is_truncated(text)) continue;
    LockFile& lock_file = lock_files.emplace_back(parse_lock_file(text, file));
    const fs::path result = fs::path(file).replace_extension(".result");
    if (parse_format_number(text) == 1) {
      migrate(lock_file, SharedRules(cmake));
    } else if (fs::exists(result)) {
      parse_result(read_file(result), lock_file);
    }
  }
  return lock_files;
}

void read_private_hashes(const fs::path& variant_dir, const BuildTree& tree, LockFile& lock_file) {
  const fs::path file = get_private_hashes_path(variant_dir, tree, lock_file.target);
  const fs::path result = get_result_path(variant_dir, lock_file.target);
  if (!lock_file.inputs_hash.empty() || !fs::exists(file) || !fs::exists(result)) return;
  const std::vector<std::string> fields = split(read_file(file), "\n");
  if (fields.size() != 3 || fields[0] != compute_result_key(read_file(result))) return;
  lock_file.inputs_hash = fields[1];
  lock_file.image_hash = fields[2];
}

void check_can_write(const fs::path& variant_dir, const LockFile& lock_file,
                     const BuildTree* tree) {
  const fs::path output_dir = variant_dir.parent_path();
  const fs::path file = get_lock_file_path(variant_dir, lock_file.target);
  if (tree != nullptr) check_is_not_work_directory(output_dir, *tree);
  check_directory_is_writable(output_dir);
  check_directory_is_writable(variant_dir);
  for (const fs::path& replaced :
       {file, get_result_path(variant_dir, lock_file.target), output_dir / "flags.cmake",
        output_dir / "smartest-launch.sh", variant_dir / "toolchain.cmake"}) {
    check_is_generated(replaced);
  }
  for (const std::string& name : kFallbackFiles) check_is_generated(variant_dir / name);
  check_format_of_flags_file(output_dir / "flags.cmake");
  for (const LockFile& old : read_lock_files(
           variant_dir, tree == nullptr ? "" : tree->get_cache_variable("CMAKE_COMMAND"))) {
    if (old.target != lock_file.target) continue;
    if (const IdentityMatch match = match_identity(variant_dir, old, lock_file, tree); !match) {
      throw Error(
          "{} is the tuning of another board or build ({}). Set SMARTEST_VARIANT to a name for "
          "this one, or delete that file if this build replaces it.",
          file.string(), match.error());
    }
  }
}

void write_lock_file(const fs::path& variant_dir, const LockFile& lock_file,
                     const ToolchainFacts& facts) {
  const BuildTree tree = make_build_tree(facts);
  check_can_write(variant_dir, lock_file, &tree);
  const fs::path output_dir = variant_dir.parent_path();
  const std::string toolchain = format_toolchain(variant_dir, lock_file, facts);
  const std::string text = format_lock_file(lock_file);
  const SharedRules rules(tree.get_cache_variable("CMAKE_COMMAND"));
  const std::string result = format_result(lock_file, text, rules);
  if (needs_launcher(lock_file)) {
    write_atomically(get_launcher_path(output_dir), read_file(get_data_file("cmake/launch.sh")));
  }
  write_atomically(output_dir / "flags.cmake", format_flags_file());
  for (const std::string& name : kFallbackFiles) {
    write_atomically(variant_dir / name, fill_template(name, {}));
  }
  if (!fs::exists(variant_dir / ".gitattributes")) {
    write_atomically(variant_dir / ".gitattributes", kGitAttributes);
  }
  write_atomically(variant_dir / "toolchain.cmake", toolchain);
  if (lock_file.has_private_hashes) {
    write_atomically(
        get_private_hashes_path(variant_dir, tree, lock_file.target),
        join({compute_result_key(result), lock_file.inputs_hash, lock_file.image_hash}, "\n"));
  }
  if (!lock_file.private_inputs.empty()) {
    // private_inputs.cmake finds this file by the digest of the result that it belongs to.
    const std::string key = rules.ask_each("text_digest", {result})[0];
    write_atomically(tree.get_work_directory() / lock_file.target / ("inputs-" + key + ".txt"),
                     join(lock_file.private_inputs, "\n") + "\n");
  }
  // The tuning comes last: a run that stops half-way leaves the earlier one in force.
  write_atomically(get_result_path(variant_dir, lock_file.target), result);
  write_atomically(get_lock_file_path(variant_dir, lock_file.target), text);
}

Applied read_applied(const fs::path& build_dir, const std::string& config) {
  Applied applied;
  // The second is the work directory of an in-source build, where format 1 still uses the first.
  const std::string name = std::format("applied-{}.txt", to_lower(config));
  fs::path file = build_dir / "smartest" / name;
  if (!fs::exists(file)) file = build_dir / "CMakeFiles/smartest" / name;
  if (!fs::exists(file)) return applied;
  for (const std::string& line : split(read_file(file), "\n")) {
    const std::vector<std::string> fields = split(line, "\t");
    if (fields.size() == 4 && fields[0] == "source") {
      applied.sources.push_back({fields[1], fields[2], shell_split(fields[3])});
    } else if (fields.size() == 3 && fields[0] == "link") {
      applied.link_flags[fields[1]] = shell_split(fields[2]);
    } else if (fields.size() == 3 && fields[0] == "variant") {
      applied.variants[fields[1]] = fields[2];
    } else if (fields != std::vector<std::string>{"format", "1"}) {
      throw Error("{} is damaged or from a newer Smartest. Run cmake again, or upgrade Smartest.",
                  file.string());
    }
  }
  return applied;
}

}  // namespace smartest
