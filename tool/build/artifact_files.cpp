#include "build/artifact_files.h"

#include <algorithm>
#include <format>

#include "binary/elf_file.h"
#include "build/sandbox_jobs.h"

namespace smartest {
namespace {

// Validation must see the sections that were linked, not those before a POST_BUILD step.
std::map<const TranslationUnit*, fs::path> extract_edited_objects(const TargetGraph& graph,
                                                                  const Sandbox& sandbox,
                                                                  const Target& target) {
  std::map<const TranslationUnit*, fs::path> files;
  for (const Target* library : target.libraries) {
    if (!graph.runs_post_build(*library)) continue;
    auto members = read_archive_members(sandbox.get_path(library->output));
    for (const TranslationUnit* unit : library->units) {
      const auto member = std::ranges::find(members, unit->object.filename().native(),
                                            &std::pair<std::string, std::string>::first);
      if (member == members.end()) continue;
      files[unit] = sandbox.get_root() / (compute_digest(unit->object.native()).hex() + ".o");
      write_file(files[unit], member->second);
      members.erase(member);  // Another member may have the same name.
    }
  }
  return files;
}

}  // namespace

std::string get_link_name(const TargetGraph& graph, const Build& build, const Target& target,
                          const TranslationUnit& unit) {
  const fs::path& build_dir = graph.get_scope().tree->build_dir;
  if (!target.is_linked()) return unit.object.lexically_relative(build_dir);
  const auto format_path = [&](const fs::path& file) -> std::string {
    return is_within(file, build_dir) ? file.lexically_relative(target.directory)
                                      : build.sandbox->get_path(file);
  };
  auto library = std::ranges::find(target.libraries, unit.target, &Target::name);
  if (library == target.libraries.end() && !std::ranges::contains(target.units, &unit)) {
    // An object library inside an archive.
    library = std::ranges::find_if(target.libraries, [&](const Target* archive) {
      return archive->kind == TargetKind::kStaticLibrary &&
             std::ranges::contains(archive->units, &unit);
    });
  }
  if (library == target.libraries.end()) return format_path(unit.object);
  return std::format("{}({})", format_path((*library)->output), unit.object.filename().string());
}

LinkArtifacts locate_artifacts(const TargetGraph& graph, const UnitScanner& scanner,
                               const Build& build, const Target& target, const FlagOverlay& overlay,
                               std::vector<Compile>& missing_objects) {
  const Sandbox& sandbox = *build.sandbox;
  LinkArtifacts artifacts;
  if (target.is_linked()) {
    artifacts.image = sandbox.get_path(target.output);
    artifacts.map = get_map_path(sandbox, target);
    if (overlay != FlagOverlay{} && graph.contains_bitcode(target, overlay)) return artifacts;
  }
  const auto edited_objects = extract_edited_objects(graph, sandbox, target);
  for (const TranslationUnit* unit : get_units(target)) {
    fs::path object =
        edited_objects.contains(unit) ? edited_objects.at(unit) : sandbox.get_path(unit->object);
    if (get_measurement_or_empty(build.objects.at(unit)).bitcode && graph.is_scanned(*unit)) {
      Compile& compile = missing_objects.emplace_back(graph.get_compile(overlay, *unit));
      compile.flags.emplace_back("-fno-lto");
      object = scanner.get_object_path(sandbox.get_root(), compile);
    }
    artifacts.objects.push_back(
        {object, get_link_name(graph, build, target, *unit), unit->arguments});
  }
  return artifacts;
}

}  // namespace smartest
