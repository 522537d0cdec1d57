#include "project/file_api.h"

#include <algorithm>

#include "project/build_tree.h"
#include "support/error.h"
#include "support/paths.h"

namespace smartest {
namespace {

using Json = nlohmann::json;

constexpr const char* kClient = "client-smartest";

const std::vector<std::string> kRequestedKinds = {"codemodel-v2", "toolchains-v1", "cmakeFiles-v1"};

// CMake does not rewrite a reply file that exists, so a damaged one is removed. The indexes are
// removed too, so that the next run has CMake reply again.
[[noreturn]] void discard_damaged_reply(const fs::path& file) {
  std::error_code ignored;
  fs::remove(file, ignored);
  for (const fs::path& index : std::vector<fs::path>(
           fs::directory_iterator(file.parent_path(), ignored), fs::directory_iterator())) {
    if (index.filename().native().starts_with("index-")) fs::remove(index, ignored);
  }
  throw Error(
      "CMake's File API reply {} is incomplete. Free some disk space and run again. If there is "
      "enough, check that all paths and flags are UTF-8.",
      file.string());
}

Json parse_reply_file(const fs::path& file) {
  Json json = Json::parse(fs::exists(file) ? read_file(file) : "", nullptr, false);
  if (!json.is_object() || json.empty()) discard_damaged_reply(file);
  return json;
}

// Whether a fragment of a command was set on a source. CMake gives only the place of the call.
class FragmentOrigins {
 public:
  FragmentOrigins(const Json& backtraces, const fs::path& source_dir)
      : backtraces_(backtraces), source_dir_(source_dir) {}

  bool is_source_property(const Json& fragment) const {
    if (!fragment.contains("backtrace")) return false;
    const Json& call = backtraces_.at("nodes").at(fragment["backtrace"].get<std::size_t>());
    if (!call.contains("command")) return false;
    const std::string command =
        to_lower(backtraces_["commands"][call["command"].get<std::size_t>()].get<std::string>());
    if (command != "set_property") return command == "set_source_files_properties";
    const fs::path file =
        source_dir_ / backtraces_["files"][call["file"].get<std::size_t>()].get<std::string>();
    // The flags of an earlier tuning are no wish of the project's.
    if (file.filename() == "flags.cmake" && read_file(file).contains("Written by Smartest"))
      return false;
    return parse_first_argument(read_file(file), call.value("line", 1)) == "SOURCE";
  }

 private:
  static std::string parse_first_argument(std::string_view text, int line) {
    while (--line > 0) text.remove_prefix(text.find('\n') + 1);
    const std::vector<std::string> words = split(text.substr(text.find('(') + 1, 200), " \t\r\n");
    return words.empty() ? "" : words[0];
  }

  const Json& backtraces_;
  const fs::path& source_dir_;
};

CodeModel::Source read_compile_group(const Json& group, const FragmentOrigins& origins) {
  CodeModel::Source source{group.at("language")};
  const Json fragments = group.value("compileCommandFragments", Json::array());
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    const std::string text = fragments[i].at("fragment");
    // Only levels are asked about, and finding a fragment's origin reads a file.
    if (!text.contains("-O")) continue;
    // The language's flags come first. Later, only a source's COMPILE_FLAGS have no backtrace.
    const bool is_compile_flags = i > 0 && !fragments[i].contains("backtrace");
    if (is_compile_flags || origins.is_source_property(fragments[i]))
      source.own_flags.append_range(shell_split(text));
  }
  return source;
}

std::optional<CodeModel::Target> read_target(const Json& json, const BuildTree& tree) {
  static const std::map<std::string, TargetKind> kinds = {
      {"EXECUTABLE", TargetKind::kExecutable},
      {"SHARED_LIBRARY", TargetKind::kSharedLibrary},
      {"MODULE_LIBRARY", TargetKind::kSharedLibrary},
      {"STATIC_LIBRARY", TargetKind::kStaticLibrary},
      {"OBJECT_LIBRARY", TargetKind::kObjectLibrary}};
  const auto kind = kinds.find(json.at("type"));
  if (kind == kinds.end()) return std::nullopt;
  CodeModel::Target target{json.at("name"), kind->second};
  for (const Json& artifact : json.value("artifacts", Json::array()))
    target.artifacts.push_back(
        resolve_path(tree.build_dir, artifact.at("path").get<std::string>()));
  const FragmentOrigins origins(json.at("backtraceGraph"), tree.source_dir);
  for (const Json& group : json.value("compileGroups", Json::array())) {
    const CodeModel::Source source = read_compile_group(group, origins);
    for (const std::size_t index : group.at("sourceIndexes")) {
      const std::string path = json["sources"][index].at("path");
      target.sources[resolve_path(tree.source_dir, path)] = source;
    }
  }
  return target;
}

void add_installed_files(const Json& directory, std::set<std::string>& names) {
  for (const Json& installer : directory.value("installers", Json::array())) {
    for (const Json& path : installer.value("paths", Json::array()))
      names.insert(
          fs::path((path.is_object() ? path["from"] : path).get<std::string>()).filename());
  }
}

// The File API lists the rules of an EXCLUDE_FROM_ALL directory too, which installing passes over.
bool is_installed_by_default(const BuildTree& tree, const Json& directories,
                             const Json& directory) {
  if (!directory.contains("parentIndex")) return true;
  const auto get_install_script = [&](const Json& entry) {
    return resolve_path(tree.build_dir, entry.at("build").get<std::string>()) /
           "cmake_install.cmake";
  };
  const Json& parent = directories.at(directory.at("parentIndex").get<std::size_t>());
  return fs::exists(get_install_script(parent)) &&
         contains_path(read_file(get_install_script(parent)), get_install_script(directory)) &&
         is_installed_by_default(tree, directories, parent);
}

}  // namespace

void request_file_api(const fs::path& build_dir) {
  for (const std::string& kind : kRequestedKinds)
    write_file(build_dir / ".cmake/api/v1/query" / kClient / kind, "");
}

FileApiReply::FileApiReply(const fs::path& build_dir)
    : directory_(build_dir / ".cmake/api/v1/reply") {
  fs::path index;
  std::error_code none_yet;
  for (const fs::path& file : fs::directory_iterator(directory_, none_yet)) {
    if (file.filename().native().starts_with("index-")) index = std::max(index, file);
  }
  if (index.empty()) return;
  Json answers = parse_reply_file(index)["reply"][kClient];
  // A query that was only partly written has a partial reply, and a failed one has an "error".
  const auto is_answered = [&](const std::string& kind) {
    return answers[kind].contains("jsonFile");
  };
  if (std::ranges::all_of(kRequestedKinds, is_answered)) answers_ = std::move(answers);
}

Json FileApiReply::object(const std::string& kind) const {
  if (!exists()) {
    throw Error("CMake wrote no complete File API reply in {}. Free some disk space and run again.",
                directory_.string());
  }
  return follow(answers_.at(kind));
}

Json FileApiReply::follow(const Json& reference) const {
  return parse_reply_file(directory_ / reference.at("jsonFile").get<std::string>());
}

std::set<fs::path> get_configure_inputs(const BuildTree& tree) {
  const Json listing = FileApiReply(tree.build_dir).object("cmakeFiles-v1");
  std::set<fs::path> files;
  for (const Json& input : listing.at("inputs")) {
    const fs::path file = resolve_path(tree.source_dir, input.at("path").get<std::string>());
    const bool is_code = file.extension() == ".cmake" || file.filename() == "CMakeLists.txt";
    if (!is_code && !input.contains("isGenerated") && !input.contains("isExternal") &&
        !input.contains("isCMake"))
      files.insert(file);
  }
  return files;
}

CodeModel read_code_model(const BuildTree& tree) {
  const FileApiReply reply(tree.build_dir);
  const Json codemodel = reply.object("codemodel-v2");
  CodeModel model;
  for (const Json& configuration : codemodel.at("configurations")) {
    if (configuration.at("name") != tree.config) continue;
    for (const Json& reference : configuration.at("targets")) {
      if (std::optional<CodeModel::Target> target = read_target(reply.follow(reference), tree))
        model.targets.push_back(std::move(*target));
    }
    const Json& directories = configuration.at("directories");
    for (const Json& directory : directories) {
      if (directory.value("hasInstallRule", false) &&
          is_installed_by_default(tree, directories, directory))
        add_installed_files(reply.follow(directory), model.installed);
    }
  }
  return model;
}

}  // namespace smartest
