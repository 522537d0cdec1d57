#include "report/link_graph.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "report/breakdown.h"

namespace smartest {

LinkGraph::NodeId LinkGraph::add_node(const Sizes& sizes) {
  nodes_.push_back({sizes});
  return nodes_.size() - 1;
}

void LinkGraph::finish() {
  connect();
  find_dominators();
}

// Finds shortest paths, breadth first. Everything in the image is there for a reason, so a weak
// reference is kept where no strong one explains its target, and what nothing explains (a script's
// KEEP, --whole-archive, a member that only dead code needed) becomes a child of the root.
void LinkGraph::connect() {
  std::vector<bool> reached(nodes_.size()), has_referrer(nodes_.size());
  for (const Node& node : nodes_) {
    for (const Edge& edge : node.edges) {
      if (!edge.symbol.empty()) has_referrer[edge.to] = true;
    }
  }
  std::deque<NodeId> pending;
  std::deque<std::pair<NodeId, Edge>> weak;
  const auto reach = [&](NodeId from, const Edge& edge) {
    if (reached[edge.to]) return false;
    reached[edge.to] = true;
    nodes_[edge.to].parent = from;
    nodes_[edge.to].symbol = edge.symbol;
    pending.push_back(edge.to);
    return true;
  };
  const auto propagate = [&] {
    while (!pending.empty() || !weak.empty()) {
      if (pending.empty()) {
        const auto& [from, edge] = weak.front();
        if (reach(from, edge)) add_edge(from, {edge.to, edge.symbol});
        weak.pop_front();
        continue;
      }
      const NodeId from = pending.front();
      pending.pop_front();
      for (const Edge& edge : nodes_[from].edges) {
        if (edge.weak) {
          weak.emplace_back(from, edge);
        } else {
          reach(from, edge);
        }
      }
      std::erase_if(nodes_[from].edges, [](const Edge& edge) { return edge.weak; });
    }
  };
  reach(root, {root});
  propagate();
  for (const bool even_with_referrer : {false, true}) {
    for (NodeId node = 0; node < nodes_.size(); ++node) {
      const bool is_section = nodes_[node].sizes != Sizes{};
      if (!even_with_referrer && (has_referrer[node] || !is_section)) continue;
      if (reach(root, {node})) add_edge(root, {node});
      propagate();
    }
  }
}

std::vector<LinkGraph::NodeId> LinkGraph::get_postorder() const {
  std::vector<NodeId> order;
  std::vector<bool> seen(nodes_.size());
  std::vector<std::pair<NodeId, std::size_t>> stack{{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    auto& [node, next_edge] = stack.back();
    if (next_edge == nodes_[node].edges.size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const NodeId next = nodes_[node].edges[next_edge++].to; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  return order;
}

// The iterative algorithm of Cooper, Harvey and Kennedy.
void LinkGraph::find_dominators() {
  const std::vector<NodeId> order = get_postorder();
  std::vector<std::size_t> rank(nodes_.size());
  for (std::size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  const auto find_common_dominator = [&](NodeId one, NodeId other) {
    while (one != other) {
      NodeId& deeper = rank[one] < rank[other] ? one : other;
      deeper = nodes_[deeper].dominator;
    }
    return one;
  };
  std::vector<bool> known(nodes_.size());
  known[root] = true;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto from = order.rbegin(); from != order.rend(); ++from) {
      for (const Edge& edge : nodes_[*from].edges) {
        NodeId& dominator = nodes_[edge.to].dominator;
        const NodeId found = known[edge.to] ? find_common_dominator(dominator, *from) : *from;
        changed |= found != dominator;
        dominator = found;
        known[edge.to] = true;
      }
    }
  }
  for (const NodeId id : order) {
    Node& node = nodes_[id];
    node.dominated += node.sizes;
    if (id != root) nodes_[node.dominator].dominated += node.dominated;
  }
}

const LinkGraph::Import* LinkGraph::find_import(NodeId node) const {
  if (imports.empty() || node < imports.front().node || node > imports.back().node) return nullptr;
  return &imports[node - imports.front().node];
}

LinkGraph::Path LinkGraph::find_path(NodeId node) const {
  Path path;
  for (; node != root; node = nodes_[node].parent) {
    if (!nodes_[node].symbol.empty()) path.symbols.push_back(nodes_[node].symbol);
    path.import = find_import(node);
  }
  std::ranges::reverse(path.symbols);
  return path;
}

bool LinkGraph::is_only_reached_through(NodeId node, const Import& import) const {
  while (node != root && node != import.node) node = nodes_[node].dominator;
  return node != root;
}

LinkGraph::Removal LinkGraph::compute_removal(const std::vector<std::string>& globs,
                                              Referrers referrers) const {
  Removal removal{nodes_[root].dominated};
  // A call in the project's code says more than a -u or a library's reference, and the more so
  // the more depends on it. Of equals, the nearest to the root is met first.
  const auto get_rank = [&](NodeId from) {
    const Import* const import = find_import(from);
    const bool is_call = import != nullptr && !import->sites.empty() && import->sites[0].address;
    return is_call ? nodes_[from].dominated.flash : -1;
  };
  std::int64_t best_rank = -2;
  std::vector<bool> reached(nodes_.size());
  for (std::deque<NodeId> pending{root}; !pending.empty(); pending.pop_front()) {
    const NodeId from = pending.front();
    removal.freed = removal.freed - nodes_[from].sizes;
    const bool is_removable = referrers == Referrers::all || find_import(from) != nullptr;
    for (const Edge& edge : nodes_[from].edges) {
      if (is_removable && !edge.symbol.empty() && matches_any_glob(globs, edge.symbol)) {
        if (get_rank(from) <= best_rank) continue;
        best_rank = get_rank(from);
        removal.path = find_path(from);
        removal.path.symbols.push_back(edge.symbol);
      } else if (!reached[edge.to]) {
        reached[edge.to] = true;
        pending.push_back(edge.to);
      }
    }
  }
  return removal;
}

Names LinkGraph::find_imports_reaching(const std::vector<std::string>& globs) const {
  std::vector<std::vector<NodeId>> referrers(nodes_.size());
  std::vector<NodeId> pending;
  for (NodeId from = 0; from < nodes_.size(); ++from) {
    for (const Edge& edge : nodes_[from].edges) {
      referrers[edge.to].push_back(from);
      if (!edge.symbol.empty() && matches_any_glob(globs, edge.symbol)) pending.push_back(from);
    }
  }
  Names symbols;
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (const Import* const import = find_import(node)) symbols.insert(import->symbol);
    pending.append_range(std::exchange(referrers[node], {}));
  }
  return symbols;
}

}  // namespace smartest
