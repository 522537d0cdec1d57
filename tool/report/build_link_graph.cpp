// Builds the LinkGraph from the input sections and references of a BinaryImage.
#include <algorithm>
#include <map>
#include <utility>

#include "binary/prebuilt_symbols.h"
#include "report/breakdown.h"
#include "report/link_graph.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

using NodeId = LinkGraph::NodeId;

bool uses_section_gc(const Arguments& link_command) {
  bool is_enabled = false;
  for (const std::string& word : link_command) {
    for (const std::string& option : unwrap_linker_argument(word)) {
      if (option.ends_with("-gc-sections") && !option.contains("print")) {
        is_enabled = !option.contains("-no-");
      }
    }
  }
  return is_enabled;
}

class LinkGraphBuilder {
 public:
  LinkGraphBuilder(const BinaryImage& image, const LinkedImage& linked)
      : image_(image),
        link_command_(linked.link_command),
        symbols_by_file_(read_prebuilt_symbols(image, linked.link_directory)) {}

  LinkGraph build() {
    add_sections();
    find_wrapper_uses();
    for (const Reference& reference : image_.references) add_reference(reference);
    for (const Reference& reference : image_.find_personality_references())
      add_reference(reference);
    add_roots();
    add_members();
    graph_.finish();
    return std::move(graph_);
  }

 private:
  // An archive member or a prebuilt object.
  struct PrebuiltFile {
    Sizes sizes;
    std::vector<NodeId> sections;
  };
  struct PendingImport {
    NodeId section = LinkGraph::root;
    std::vector<LinkGraph::Site> sites;
    bool forced = false;
  };

  void add_sections() {
    for (const InputSection& input : image_.inputs) {
      const Sizes sizes = image_.get_sizes(input);
      if (sizes == Sizes{} || input.linker_generated) continue;
      if (!input.is_prebuilt()) {
        nodes_[&input] = LinkGraph::root;
        graph_.own += sizes;
        continue;
      }
      PrebuiltFile& file = files_[input.file];
      file.sections.push_back(nodes_[&input] = graph_.add_node(sizes));
      file.sizes += sizes;
    }
  }

  // Null unless the graph has an input section at `address`.
  const InputSection* find_input(std::uint32_t section, std::uint64_t address) const {
    const InputSection* const input = image_.find_input_section(section, address);
    return nodes_.contains(input) ? input : nullptr;
  }

  const InputSection* find_input(std::uint64_t address) const {
    for (std::uint32_t section = 0; section < image_.elf.sections.size(); ++section) {
      if (const InputSection* input = find_input(section, address)) return input;
    }
    return nullptr;
  }

  void add_reference(const Reference& reference) {
    const InputSection* const target = find_input(reference.section, reference.address);
    if (target == nullptr || !target->is_prebuilt()) return;
    const InputSection* const source = find_input(reference.source_address);
    if (source == nullptr || source == target) return;
    // A linker-defined symbol or a merged string can lie in the section of an unrelated file.
    const std::string& symbol = reference.symbol;
    const bool is_defined_by_target =
        !symbol.empty() &&
        (reference.to != nullptr || symbols_by_file_.at(target->file).defined.contains(symbol));
    if (!is_defined_by_target && source->file != target->file) return;

    if (source->is_prebuilt()) {
      const bool is_weak = symbols_by_file_.at(source->file).weakly_referenced.contains(symbol);
      graph_.add_edge(nodes_.at(source), {nodes_.at(target), symbol, is_weak});
      referenced_.insert(nodes_.at(target));
      return;
    }
    // With --wrap, the calls in the source code are those of the wrapper.
    std::vector<LinkGraph::Site>& sites = add_import(symbol, target).sites;
    const auto wrapped = wrapper_uses_.find(reference.from);
    if (wrapped != wrapper_uses_.end() && reference.from->name() == "__wrap_" + symbol) {
      for (const Reference* use : std::exchange(wrapped->second, {}))
        sites.push_back(make_site(*use));
    } else {
      sites.push_back(make_site(reference));
    }
  }

  LinkGraph::Site make_site(const Reference& reference) const {
    if (is_personality_routine(reference.symbol)) return {"the unwind tables"};
    if (reference.from == nullptr) return {find_input(reference.source_address)->name};
    // The address of a variable may come from a literal pool, which has no meaningful source line.
    const bool is_call = reference.from->function &&
                         image_.elf.sections[reference.section].executable() &&
                         (reference.to == nullptr || reference.to->function);
    return {reference.from->name(),
            is_call ? std::optional(reference.source_address) : std::nullopt};
  }

  void find_wrapper_uses() {
    for (const Reference& reference : image_.references) {
      if (reference.to == nullptr || !reference.to->name().starts_with("__wrap_")) continue;
      const InputSection* const source = find_input(reference.source_address);
      if (source != nullptr && !source->is_prebuilt())
        wrapper_uses_[reference.to].push_back(&reference);
    }
  }

  PendingImport& add_import(const std::string& symbol, const InputSection* target) {
    referenced_.insert(nodes_.at(target));
    return imports_.try_emplace(symbol, PendingImport{nodes_.at(target)}).first->second;
  }

  void add_roots() {
    Names forced;
    for (const LinkValue& value : find_link_values(link_command_, "-u", "--undefined")) {
      forced.insert(value.value);
    }
    for (const ElfFile::Symbol& symbol : image_.elf.symbols) {
      if (!forced.contains(symbol.name)) continue;
      const InputSection* const target = find_input(symbol.section, symbol.address);
      if (target != nullptr && target->is_prebuilt())
        add_import(std::string(symbol.name), target).forced = true;
    }
    for (auto& [symbol, import] : imports_) {
      std::ranges::stable_partition(import.sites,
                                    [](const auto& site) { return site.address.has_value(); });
      const NodeId node = graph_.add_node();
      graph_.add_edge(LinkGraph::root, {node});
      graph_.add_edge(node, {import.section, symbol});
      graph_.imports.push_back({symbol, node, std::move(import.sites), import.forced});
    }
    const InputSection* const entry = find_input(image_.elf.clear_mode_bit(image_.elf.entry));
    if (entry != nullptr && entry->is_prebuilt())
      graph_.add_edge(LinkGraph::root, {nodes_.at(entry)});
  }

  // Without section GC a member is linked whole. With it, an unreferenced section, such as a
  // constructor's entry or an unwind table, is linked because its member is.
  void add_members() {
    const bool is_linked_whole = !uses_section_gc(link_command_);
    for (auto& [name, file] : files_) {
      const auto [path, member] = split_archive_member(name);
      const std::string library = fs::path(path).filename();
      const NodeId node = graph_.add_node();
      graph_.members.push_back({library, member.empty() ? library : member, node, file.sizes});
      if (member.empty()) graph_.add_edge(LinkGraph::root, {node});
      for (const NodeId section : file.sections) {
        graph_.add_edge(section, {node});
        if (is_linked_whole || !referenced_.contains(section)) graph_.add_edge(node, {section});
      }
    }
  }

  const BinaryImage& image_;
  const Arguments& link_command_;
  const std::map<std::string, PrebuiltSymbols> symbols_by_file_;
  LinkGraph graph_;
  std::map<const InputSection*, NodeId> nodes_;  // The project's sections map to the root.
  std::map<std::string, PrebuiltFile> files_;    // By InputSection::file.
  std::map<std::string, PendingImport> imports_;
  std::map<const Symbol*, std::vector<const Reference*>> wrapper_uses_;  // In the project.
  std::set<NodeId> referenced_;
};

}  // namespace

LinkGraph build_link_graph(const BinaryImage& image, const LinkedImage& linked) {
  return LinkGraphBuilder(image, linked).build();
}

}  // namespace smartest
