// Why each input section of a prebuilt library is in an image.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "binary/binary_image.h"
#include "report/libraries.h"

namespace smartest {

// The graph that the linker's section GC walks, with the whole project as its root:
//
//   root -> import -> input section -> input section ...
//                           \-> its member -> the member's sections that nothing refers to
//
// An import is a library's symbol that the project refers to. The bytes that would go with an
// import are those of the nodes that it dominates.
class LinkGraph {
 public:
  using NodeId = std::size_t;
  static constexpr NodeId root = 0;

  struct Edge {
    NodeId to = root;
    std::string symbol;  // Empty unless it is a reference by name.
    bool weak = false;   // A weak reference takes no member out of an archive.
  };
  struct Site {
    std::string caller;
    std::optional<std::uint64_t> address;  // Only for a call made by code.
  };
  struct Import {
    std::string symbol;
    NodeId node = root;
    std::vector<Site> sites;  // Calls first. None if only the link's -u names it.
    bool forced = false;      // By -u.
  };
  struct Member {
    std::string library;
    std::string name;
    NodeId node = root;
    Sizes sizes;
  };
  struct Path {
    const Import* import = nullptr;  // Null if the link itself keeps the start of the path.
    std::vector<std::string> symbols;
  };
  struct Removal {
    Sizes freed;
    Path path;  // To the removed reference that tells most; no symbols if there was none.
  };

  // To build it: add nodes and edges, then call finish() once.
  NodeId add_node(const Sizes& sizes = {});
  void add_edge(NodeId from, Edge edge) { nodes_[from].edges.push_back(std::move(edge)); }
  void finish();

  Path find_path(NodeId node) const;
  Sizes get_dominated_sizes(NodeId node) const { return nodes_[node].dominated; }
  bool is_only_reached_through(NodeId node, const Import& import) const;

  // What would go without the references to the symbols that match `globs`: the project's own,
  // or those of the libraries too.
  enum class Referrers { project, all };
  Removal compute_removal(const std::vector<std::string>& globs, Referrers referrers) const;
  // The imports that match `globs`, or from which a reference to a matching symbol is reachable.
  Names find_imports_reaching(const std::vector<std::string>& globs) const;

  Sizes own;                    // Of the project's input sections.
  std::vector<Import> imports;  // In the order of their nodes, which are consecutive.
  std::vector<Member> members;

 private:
  struct Node {
    Sizes sizes;
    std::vector<Edge> edges;
    NodeId parent = root;  // On a shortest path from the root.
    std::string symbol;    // Of the edge from the parent.
    NodeId dominator = root;
    Sizes dominated;  // Its own bytes included.
  };

  const Import* find_import(NodeId node) const;
  void connect();
  std::vector<NodeId> get_postorder() const;
  void find_dominators();

  std::vector<Node> nodes_{1};
};

LinkGraph build_link_graph(const BinaryImage& image, const LinkedImage& linked);

}  // namespace smartest
