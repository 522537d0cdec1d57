#include "binary/call_graph.h"

#include <algorithm>

namespace smartest {

// Kosaraju's algorithm, with stacks of its own since call chains can be long.
std::vector<std::size_t> find_strong_components(
    const std::vector<std::vector<std::size_t>>& edges) {
  std::vector<std::vector<std::size_t>> unvisited_callers(edges.size());
  for (std::size_t from = 0; from < edges.size(); ++from) {
    for (const std::size_t to : edges[from]) unvisited_callers[to].push_back(from);
  }
  std::vector<std::size_t> finished;
  std::vector<bool> seen(edges.size());
  for (std::size_t start = 0; start < edges.size(); ++start) {
    if (seen[start]) continue;
    seen[start] = true;
    for (std::vector<std::size_t> path = {start}; !path.empty();) {
      std::vector<std::size_t>& callers = unvisited_callers[path.back()];
      if (callers.empty()) {
        finished.push_back(path.back());
        path.pop_back();
        continue;
      }
      if (!seen[callers.back()]) path.push_back(callers.back());
      seen[callers.back()] = true;
      callers.pop_back();
    }
  }
  std::vector<std::size_t> components(edges.size(), CallGraph::kNone);
  for (std::size_t number = 0; !finished.empty(); finished.pop_back(), ++number) {
    for (std::vector<std::size_t> pending = {finished.back()}; !pending.empty();) {
      const std::size_t vertex = pending.back();
      pending.pop_back();
      if (components[vertex] != CallGraph::kNone) continue;
      components[vertex] = number;
      pending.insert(pending.end(), edges[vertex].begin(), edges[vertex].end());
    }
  }
  return components;
}

CallGraph::CallGraph(const std::vector<const BinaryImage*>& images,
                     const DefinitionIndex& definition_index) {
  for (const BinaryImage* binary : images) {
    if (!binary->elf.relocatable) image = binary;
    const bool is_library = binary->is_library();
    for (const Symbol& symbol : binary->symbols) {
      if (!symbol.function) continue;
      for (const std::string& name : symbol.names) index_by_name_[name].push_back(nodes.size());
      const InputSection& input = *symbol.input;
      nodes.push_back({.image = binary,
                       .symbol = &symbol,
                       .is_project_code = input.from_lto || !input.object.empty() ||
                                          (!input.from_library &&
                                           definition_index.definitions.contains(symbol.name())),
                       .escapes = symbol.address_taken || (is_library && symbol.global)});
    }
  }
  connect();
  find_cycles();
}

void CallGraph::connect() {
  std::map<const Symbol*, std::size_t> indices;
  for (std::size_t i = 0; i < nodes.size(); ++i) indices[nodes[i].symbol] = i;
  const auto resolve = [&](const CallSite& site) {
    if (site.callee != nullptr) return indices.at(site.callee);
    for (const std::size_t candidate : find_by_name(site.name)) {
      if (image == nullptr && nodes[candidate].symbol->global) return candidate;
    }
    return kNone;
  };
  for (Node& node : nodes) {
    for (const CallSite& site : node.code().calls) node.edges.push_back({&site, resolve(site)});
  }
}

void CallGraph::find_cycles() {
  std::vector<std::vector<std::size_t>> callees(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Edge& edge : nodes[i].edges) {
      if (edge.to != kNone) callees[i].push_back(edge.to);
    }
  }
  const std::vector<std::size_t> components = find_strong_components(callees);
  std::vector<bool> consumes_stack(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i].component = components[i];
    for (const Edge& edge : nodes[i].edges) {
      if (edge.is_call() && edge.to != kNone && components[edge.to] == components[i]) {
        consumes_stack[components[i]] = true;
      }
    }
  }
  for (Node& node : nodes) node.recursive = consumes_stack[node.component];
}

std::vector<bool> CallGraph::find_transitive_callers(
    const std::function<bool(const Node&)>& predicate) const {
  std::vector<std::vector<std::size_t>> callers(nodes.size());
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (predicate(nodes[i])) pending.push_back(i);
    for (const Edge& edge : nodes[i].edges) {
      if (edge.to != kNone) callers[edge.to].push_back(i);
    }
  }
  std::vector<bool> reached(nodes.size());
  while (!pending.empty()) {
    const std::size_t node = pending.back();
    pending.pop_back();
    if (!reached[node]) pending.insert(pending.end(), callers[node].begin(), callers[node].end());
    reached[node] = true;
  }
  return reached;
}

const std::vector<std::size_t>& CallGraph::find_by_name(const std::string& name) const {
  static const std::vector<std::size_t> none;
  const auto found = index_by_name_.find(name);
  return found == index_by_name_.end() ? none : found->second;
}

}  // namespace smartest
