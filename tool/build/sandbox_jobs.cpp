#include "build/sandbox_jobs.h"

#include <algorithm>
#include <format>

#include "toolchain/link_command.h"

namespace smartest {
namespace {

Arguments remove_strip_flags(const Arguments& command) {
  static const Arguments linker_flags = {"-s", "--strip-all", "-strip-all", "-x", "--discard-all"};
  return edit_link(command, [](const std::string& argument, bool is_for_linker) {
    const bool strips =
        is_for_linker ? std::ranges::contains(linker_flags, argument) : argument == "-s";
    return strips ? "" : argument;
  });
}

bool is_ranlib(const Arguments& command) {
  return fs::path(command[0]).filename().native().contains("ranlib");
}

// Plain ar indexes bitcode only if it finds the compiler's plug-in.
void select_lto_archiver(const BuildTree& tree, Arguments& command) {
  const std::string tool = is_ranlib(command) ? "RANLIB" : "AR";
  for (const auto& [language, compiler] : tree.languages) {
    const fs::path program =
        tree.get_cache_variable(std::format("CMAKE_{}_COMPILER_{}", language, tool));
    if (fs::exists(program)) command[0] = program;
  }
}

// CMake has ranlib rewrite the index that ar has just written, and each reads every member for it.
void skip_redundant_index(std::vector<Arguments>& commands) {
  if (commands.empty() || !is_ranlib(commands.back())) return;
  for (Arguments& command : commands) {
    if (command.size() > 1 && (command[1] == "qc" || command[1] == "q")) command[1] += 'S';
  }
}

}  // namespace

Job create_regenerated_compile_job(UnitScanner& scanner, const Sandbox& sandbox,
                                   const TranslationUnit& unit) {
  Arguments command = unit.launcher;
  for (const std::string& argument : unit.arguments)
    command.push_back(sandbox.redirect_argument(argument));
  command.insert(command.end(), {"-o", sandbox.get_path(unit.object), "-c",
                                 sandbox.redirect_argument(unit.source)});
  // So that __FILE__ names the user's tree. A later map, the project's own, takes precedence.
  if (!unit.language.empty() && std::stoi(scanner.get_compiler(unit).version) >= 10)
    command.insert(command.begin() + std::ssize(unit.launcher) + 1,
                   "-ffile-prefix-map=" + sandbox.get_root().string() + "=");
  return {{command}, sandbox.get_path(unit.directory)};
}

Job create_archive_job(const TargetGraph& graph, const Sandbox& sandbox, const Target& library,
                       const FlagOverlay& overlay) {
  Job job{.directory = sandbox.get_path(library.directory)};
  for (const Arguments& command : library.commands)
    job.commands.push_back(sandbox.redirect_command(library, command));
  skip_redundant_index(job.commands);
  if (graph.contains_bitcode(library, overlay)) {
    for (Arguments& command : job.commands) select_lto_archiver(*graph.get_scope().tree, command);
  }
  if (graph.runs_post_build(library))
    job.commands.append_range(sandbox.create_script_job(library.post_build).commands);
  return job;
}

Job create_link_job(const TargetGraph& graph, const Sandbox& sandbox, const Target& target,
                    const FlagOverlay& overlay, const LinkRewrite& rewrite) {
  const bool is_tuned = &target == &graph.get_target();
  const bool is_replaced = is_tuned && !rewrite.command.empty();
  const bool has_bitcode = graph.contains_bitcode(target, overlay);
  const std::string& family = graph.get_compiler_family();
  Job job{{sandbox.redirect_command(target, is_replaced ? rewrite.command : target.commands[0])},
          sandbox.get_path(target.directory)};
  Arguments& link = job.commands[0];
  if ((is_tuned && !is_replaced) || std::ranges::contains(graph.get_earlier_passes(), &target))
    link.append_range(overlay.link);
  // Clang's driver links bitcode only with -flto, which the generated files also add.
  if (!is_tuned && has_bitcode && family == "clang" && !enables_lto(link))
    link.emplace_back("-flto");
  if (rewrite.keep_symbols) link = remove_strip_flags(link);
  if (rewrite.load_own_libraries) link = sandbox.redirect_rpath(link);
  link.insert_range(link.begin(), target.launcher);
  if (rewrite.emit_artifacts) {
    link.append_range(get_artifact_link_flags(
        family, has_bitcode, get_map_path(sandbox, target).filename(), uses_gold_linker(link)));
    // Validation reads the link's temporary files where the linker is gold.
    const fs::path temporary_directory = sandbox.get_root() / compute_digest(target.name).hex();
    fs::create_directories(temporary_directory);
    job.environment.push_back("TMPDIR=" + temporary_directory.string());
  }
  return job;
}

fs::path get_map_path(const Sandbox& sandbox, const Target& target) {
  return sandbox.get_path(target.directory) /
         std::format("smartest-{}.map", compute_digest(target.name).hex());
}

}  // namespace smartest
