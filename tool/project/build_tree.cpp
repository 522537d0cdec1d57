#include "project/build_tree.h"

#include "project/file_api.h"
#include "support/error.h"

namespace smartest {
namespace {

std::map<std::string, std::string> read_cmake_cache(const fs::path& file) {
  std::map<std::string, std::string> cache;
  for (const std::string& line : split(read_file(file), "\r\n")) {
    const std::size_t colon = line.find(':');
    const std::size_t equals = line.find('=', colon);
    if (line.starts_with("#") || line.starts_with("//") || equals == std::string::npos) continue;
    std::string value = line.substr(equals + 1);
    // CMake quotes a value that ends in a space.
    if (value.size() > 1 && value.front() == '\'' && value.back() == '\'') {
      value = value.substr(1, value.size() - 2);
    }
    cache[line.substr(0, colon)] = value;
  }
  return cache;
}

// The value in a line `set(<name> "<value>")` of the files where CMake records what it detected.
std::string read_detected_value(const std::string& script, const std::string& name) {
  const std::string opening = "set(" + name + " \"";
  const std::size_t found = script.find(opening);
  if (found == std::string::npos) return "";
  const std::size_t start = found + opening.size();
  return script.substr(start, script.find("\")", start) - start);
}

std::string choose_config(const BuildTree& tree, const std::vector<std::string>& known,
                          const std::string& asked) {
  const bool multi = tree.generator == "Ninja Multi-Config";
  const std::string requested =
      asked.empty() && multi ? tree.get_cache_variable("CMAKE_DEFAULT_BUILD_TYPE") : asked;
  if (requested.empty() && known.size() == 1) return known[0];
  for (const std::string& config : known) {
    if (to_lower(config) == to_lower(requested)) return config;
  }
  if (multi)
    throw Error("name one of this tree's configurations with --config: {}.", join(known, ", "));
  throw Error(
      "this tree is configured for '{}', not '{}'. Drop --config, or configure it with "
      "-DCMAKE_BUILD_TYPE={}.",
      known.at(0), asked, asked);
}

// The File API names the file that holds the processor, but does not give its contents.
void read_system(const FileApiReply& reply, BuildTree& tree) {
  const nlohmann::json files = reply.object("cmakeFiles-v1");
  for (const nlohmann::json& input : files.at("inputs")) {
    const fs::path file = resolve_path(tree.source_dir, input.at("path").get<std::string>());
    if (file.filename() != "CMakeSystem.cmake" || !is_within(file, tree.build_dir)) continue;
    const std::string system = read_file(file);
    tree.platform_dir = file.parent_path();
    tree.processor = read_detected_value(system, "CMAKE_SYSTEM_PROCESSOR");
    tree.cross_compiling = read_detected_value(system, "CMAKE_CROSSCOMPILING") == "TRUE";
    return;
  }
}

BuildTree::Language read_language(const std::string& language, const nlohmann::json& compiler,
                                  const BuildTree& tree) {
  if (compiler.contains("id"))
    return {compiler.value("path", ""), compiler.at("id"), compiler.value("version", "")};
  // The File API does not know a language that only a subdirectory enables.
  const std::string script = read_file(tree.platform_dir / ("CMake" + language + "Compiler.cmake"));
  const std::string name = "CMAKE_" + language + "_COMPILER";
  return {read_detected_value(script, name), read_detected_value(script, name + "_ID"),
          read_detected_value(script, name + "_VERSION")};
}

}  // namespace

std::string to_string(TargetKind kind) {
  static const std::vector<std::string> names = {"object", "static", "shared", "executable"};
  return names[static_cast<std::size_t>(kind)];
}

fs::path resolve_path(const fs::path& directory, const fs::path& path) {
  return (directory / path).lexically_normal();
}

std::string BuildTree::get_cache_variable(const std::string& name) const {
  const auto found = cache.find(name);
  return found == cache.end() ? "" : found->second;
}

std::vector<std::string> BuildTree::get_build_tool() const {
  Arguments command{get_cache_variable("CMAKE_MAKE_PROGRAM")};
  if (generator == "Ninja Multi-Config" && !config.empty())
    command.insert(command.end(), {"-f", "build-" + config + ".ninja"});
  return command;
}

BuildTree open_build_tree(const fs::path& build_dir) {
  if (!fs::exists(build_dir / "CMakeCache.txt")) {
    throw Error(
        "{} is not a CMake build tree. Configure one first: cmake -S . -B {} -G Ninja "
        "-DCMAKE_BUILD_TYPE=MinSizeRel",
        build_dir.string(), shell_join({build_dir}));
  }
  BuildTree tree;
  tree.cache = read_cmake_cache(build_dir / "CMakeCache.txt");
  // The commands spell paths as CMake did, which differs from ours behind a symbolic link.
  tree.build_dir = tree.get_cache_variable("CMAKE_CACHEFILE_DIR");
  tree.source_dir = tree.get_cache_variable("CMAKE_HOME_DIRECTORY");
  std::error_code missing;
  if (!fs::equivalent(tree.build_dir, build_dir, missing)) {
    throw Error("{} was configured as {}. Configure it afresh where it is now.", build_dir.string(),
                tree.build_dir.string());
  }
  tree.generator = tree.get_cache_variable("CMAKE_GENERATOR");
  if (!tree.uses_ninja() && tree.generator != "Unix Makefiles") {
    throw Error(
        "cannot tune a tree of the generator '{}'. Use Ninja, Ninja Multi-Config or Unix "
        "Makefiles.",
        tree.generator);
  }
  return tree;
}

BuildTree read_build_tree(const fs::path& build_dir, const std::string& config) {
  const BuildTree tree = open_build_tree(build_dir);
  if (!fs::exists(tree.build_dir / "CMakeFiles/TargetDirectories.txt")) {
    throw Error("CMake did not finish configuring {}. Run it again and fix its errors.",
                build_dir.string());
  }
  if (!FileApiReply(tree.build_dir).exists()) {
    request_file_api(tree.build_dir);
    // As the target rebuild_cache does. The option keeps CMake off the logs of a running Ninja.
    const ProcessResult exit =
        run({{tree.get_cache_variable("CMAKE_COMMAND"), "--regenerate-during-build", "-S",
              tree.source_dir, "-B", tree.build_dir},
             tree.build_dir});
    if (!exit.ok())
      throw Error("CMake cannot configure {}. Fix that first:\n{}", build_dir.string(),
                  exit.output);
  }
  return read_generated_build_tree(build_dir, config);
}

BuildTree read_generated_build_tree(const fs::path& build_dir, const std::string& config) {
  BuildTree tree = open_build_tree(build_dir);
  const FileApiReply reply(tree.build_dir);
  const nlohmann::json codemodel = reply.object("codemodel-v2");
  std::vector<std::string> configs;
  for (const nlohmann::json& known : codemodel.at("configurations"))
    configs.push_back(known.at("name"));
  tree.config = choose_config(tree, configs, config);
  read_system(reply, tree);
  const nlohmann::json toolchains = reply.object("toolchains-v1");
  for (const nlohmann::json& toolchain : toolchains.at("toolchains")) {
    const std::string language = toolchain.at("language");
    if (language == "C" || language == "CXX")
      tree.languages[language] = read_language(language, toolchain.at("compiler"), tree);
  }
  return tree;
}

void run_build_tool(const BuildTree& tree, const Arguments& arguments) {
  Arguments command = tree.get_build_tool();
  command.append_range(arguments);
  const ProcessResult exit = run({command, tree.build_dir, {"MAKEFLAGS=", "SMARTEST_IS_TUNING=1"}});
  if (!exit.ok()) {
    throw Error("the project does not build as it is. Fix that first:\n{}", exit.output);
  }
}

void regenerate(const BuildTree& tree) {
  if (fs::exists(tree.build_dir / "CMakeFiles/TargetDirectories.txt"))
    run_build_tool(tree, {tree.uses_ninja() ? "build.ninja" : "cmake_check_build_system"});
}

}  // namespace smartest
