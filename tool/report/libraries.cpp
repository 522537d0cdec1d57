#include "report/libraries.h"

#include <algorithm>
#include <map>

#include "binary/debug_info.h"
#include "report/advice.h"
#include "report/breakdown.h"
#include "report/link_graph.h"

namespace smartest {
namespace {

constexpr std::size_t max_listed_calls = 20;

template <typename Item, typename SizesOf>
void sort_by_size(std::vector<Item>& items, SizesOf get_sizes) {
  std::ranges::stable_sort(items, std::greater{}, [&](const Item& item) {
    return get_sort_key(std::invoke(get_sizes, item));
  });
}

std::vector<Report::Import> describe_imports(const LinkGraph& graph, const LinkedImage& linked) {
  if (graph.imports.empty()) return {};
  const DebugInfo debug_info(linked.image);
  std::vector<Report::Import> imports;
  for (const auto& [symbol, node, sites, forced] : graph.imports) {
    Report::Import& import = imports.emplace_back();
    import = {symbol, {}, std::ssize(sites) + (forced ? 1 : 0), graph.get_dominated_sizes(node)};
    for (const auto& [caller, address] :
         std::span(sites).first(std::min(sites.size(), max_listed_calls))) {
      import.calls.push_back(
          {caller, address ? debug_info.find_source_line(*address, linked.source_dir) : ""});
    }
    if (forced) import.calls.push_back({"the link's -u"});
  }
  return imports;
}

}  // namespace

Report::Libraries explain_libraries(const LinkedImage& linked, const Relink& relink) {
  const BinaryImage image(linked.image, linked.map, DefinitionIndex(linked.objects));
  const LinkGraph graph = build_link_graph(image, linked);
  Report::Libraries libraries{.own = graph.own, .imports = describe_imports(graph, linked)};
  const auto set_chain = [&](auto& explained, const LinkGraph::Path& path) {
    Report::Call first{"the link"};
    if (path.import != nullptr)
      first = libraries.imports[path.import - graph.imports.data()].calls[0];
    explained.chain = {first.caller};
    explained.chain.append_range(path.symbols);
    explained.place = first.place;
  };

  std::map<std::string, std::vector<Report::Member>> members_by_library;
  for (const auto& [library, name, node, sizes] : graph.members) {
    Report::Member member{name, sizes};
    const LinkGraph::Path path = graph.find_path(node);
    set_chain(member, path);
    if (path.import != nullptr) {
      member.freed = graph.get_dominated_sizes(path.import->node);
      member.shared = !graph.is_only_reached_through(node, *path.import);
    }
    members_by_library[library].push_back(std::move(member));
  }
  for (auto& [name, members] : members_by_library) {
    sort_by_size(members, &Report::Member::sizes);
    libraries.linked.push_back({name, std::move(members)});
  }
  for (auto& [advice, path] : collect_library_advice(image, graph, linked.link_command, relink)) {
    if (!path.symbols.empty()) set_chain(advice, path);
    libraries.advice.push_back(std::move(advice));
  }
  sort_by_size(libraries.linked, [](const Report::Library& library) { return get_total(library); });
  sort_by_size(libraries.imports, &Report::Import::freed);
  sort_by_size(libraries.advice, &Report::Advice::saved);
  return libraries;
}

}  // namespace smartest
