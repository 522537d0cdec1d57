// Stack usage. Inlining merges several small frames into a large one, so the check compares the
// deepest path from each root: a function that hardware, a scheduler, a pointer or a library's
// user may call.
//
// Where the image gives the main stack's size, any growth passes that leaves half of it free in the
// worst case. Otherwise the margin is unknown, and a root's usage may grow only by a small limit.

#include <algorithm>
#include <format>

#include "validate/call_comparison.h"
#include "validate/stack_usage.h"

namespace smartest {
namespace {

// The stacks of one build.
class StackModel {
 public:
  enum class Role { none, start, handler, callback };

  explicit StackModel(const CallGraph& calls) : graph(calls), usage(calls) {
    const Reference* const vector =
        graph.image != nullptr ? find_reset_vector(*graph.image) : nullptr;
    std::set<const Symbol*> handlers;
    if (const InputSection* table =
            vector ? graph.image->find_input_section(vector->source_address) : nullptr) {
      for (const Reference& entry : graph.image->get_references(table->address, table->size)) {
        handlers.insert(entry.to);
      }
    }
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
      const CallGraph::Node& node = graph.nodes[i];
      const Role role = roles.emplace_back(classify_node(node, handlers.contains(node.symbol)));
      has_other_stacks_ |= node.code().switches_stack && role != Role::start;
      has_undecoded_frames_ |= !node.code().undecoded.empty();
      if (role == Role::callback)
        callback_depth_ = std::max(callback_depth_, usage.get_requirement(i).max_depth);
    }
    if (graph.image != nullptr) stack_size = get_stack_size(*graph.image);
  }

  // A pointer is taken to lead to the deepest function whose address is taken.
  std::int64_t get_depth_with_callback(std::size_t root) const {
    const StackUsage::Requirement& requirement = usage.get_requirement(root);
    return std::max(requirement.max_depth,
                    requirement.depth_at_indirect_call
                        ? *requirement.depth_at_indirect_call + callback_depth_
                        : 0);
  }

  std::size_t find_deepest_node(const std::vector<std::size_t>& nodes) const {
    return std::ranges::max(
        nodes, {}, [&](std::size_t node) { return usage.get_requirement(node).max_depth; });
  }

  std::vector<std::size_t> find_nodes(Role role) const {
    std::vector<std::size_t> nodes;
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (roles[i] == role) nodes.push_back(i);
    }
    return nodes;
  }

  // A lower bound for the main stack: its deepest path, plus one interrupt.
  std::int64_t get_min_requirement() const {
    std::int64_t requirement = 0;
    for (const Role role : {Role::start, Role::handler}) {
      const std::vector<std::size_t> nodes = find_nodes(role);
      if (!nodes.empty()) requirement += usage.get_requirement(find_deepest_node(nodes)).max_depth;
    }
    return requirement;
  }

  // An upper bound: a callback on top of that path, and every handler nested, each with a
  // callback of its own if it calls through a pointer.
  std::int64_t get_max_requirement() const {
    constexpr std::int64_t kExceptionFrame = 32;  // What a Cortex-M pushes by itself.
    std::int64_t start = 0;
    std::int64_t handlers = 0;
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (roles[i] == Role::start)
        start = std::max(start, usage.get_requirement(i).max_depth + callback_depth_);
      if (roles[i] != Role::handler) continue;
      handlers +=
          get_depth_with_callback(i) + (graph.image->elf.machine == EM_ARM ? kExceptionFrame : 0);
    }
    return start + handlers;
  }

  bool is_on_main_stack(std::size_t root) const {
    return !has_other_stacks_ || roles[root] == Role::start ||
           (roles[root] == Role::handler && graph.image->elf.machine == EM_ARM);
  }

  bool has_ample_stack(std::size_t root) const {
    if (!stack_size || !is_on_main_stack(root) || has_undecoded_frames_) return false;
    if (!max_requirement_) max_requirement_ = get_max_requirement();
    return 2 * *max_requirement_ <= *stack_size;
  }

  const CallGraph& graph;
  const StackUsage usage;
  std::vector<Role> roles;
  std::optional<std::int64_t> stack_size;

 private:
  Role classify_node(const CallGraph::Node& node, bool in_vector_table) const {
    if (graph.image != nullptr) {
      if (node.symbol == graph.image->get_entry_symbol() || node.name() == "main")
        return Role::start;
      if (in_vector_table || node.code().leaves_trap) return Role::handler;
    }
    const bool called_from_outside = node.symbol->input->is_custom && node.symbol->users.empty();
    return node.escapes || called_from_outside ? Role::callback : Role::none;
  }

  std::int64_t callback_depth_ = 0;
  bool has_other_stacks_ = false;
  bool has_undecoded_frames_ = false;
  mutable std::optional<std::int64_t> max_requirement_;
};

std::int64_t get_stack_word_size(const ElfFile& file) {
  return file.machine == EM_AVR ? 1 : file.word_size;
}

bool is_hosted_target(const ElfFile& file) {
  return file.relocatable ? file.machine == EM_X86_64 || file.machine == EM_AARCH64
                          : is_hosted(file);
}

// Even a thread of a hosted program has many pages of stack.
StackGrowthLimit get_default_growth_limit(const ElfFile& file) {
  return {.bytes = is_hosted_target(file) ? 4096 : 16 * get_stack_word_size(file), .percent = 10};
}

// Growth per recursion level is multiplied by an unknown depth, whatever the stack size.
StackGrowthLimit get_default_recursion_limit(const ElfFile& file) {
  if (is_hosted_target(file)) return {.bytes = 128, .percent = 100};
  return {.bytes = 8 * get_stack_word_size(file), .percent = 50};
}

// The most bytes that `growth_limit` allows where the baseline uses `before`.
std::int64_t get_max_usage(const StackGrowthLimit& growth_limit, std::int64_t before) {
  // Clamped so that no setting overflows.
  const double relative = growth_limit.percent * static_cast<double>(before) / 100;
  return before + static_cast<std::int64_t>(std::min(
                      std::max(relative, static_cast<double>(growth_limit.bytes)), 0x1p53));
}

std::string format_growth(const StackGrowthLimit& growth_limit, std::int64_t before,
                          std::int64_t after) {
  return std::format("grows from {} to {} bytes (limit {})", format_with_commas(before),
                     format_with_commas(after),
                     format_with_commas(get_max_usage(growth_limit, before)));
}

// The largest amount first, and then by name.
std::vector<std::string> sort_by_amount(const std::map<std::string, std::int64_t>& amounts) {
  std::vector<std::string> names;
  names.reserve(amounts.size());
  for (const auto& [name, amount] : amounts) names.push_back(name);
  std::ranges::stable_sort(names, {}, [&](const std::string& name) { return -amounts.at(name); });
  return names;
}

class StackCheck {
 public:
  StackCheck(const CallComparison& comparison, const std::optional<StackGrowthLimit>& growth_limit)
      : comparison_(comparison),
        before_(comparison.before),
        after_(comparison.after),
        growth_limit_(growth_limit) {}

  void run() {
    StaticCheckResult& result = comparison_.result;
    result.stack_size = after_.stack_size;
    Names done;
    for (const CallGraph::Node& node : after_.graph.nodes) {
      check_undecoded_frame(node);
      const bool is_in_baseline = !before_.graph.find_by_name(node.name()).empty();
      if (!node.is_project_code || !is_in_baseline || !done.insert(node.name()).second) continue;
      const std::int64_t baseline = get_frame_size(before_, node.name());
      const std::int64_t candidate = get_frame_size(after_, node.name());
      if (candidate > baseline)
        result.grown_frames.push_back({demangle(node.name()), baseline, candidate});
      check_root(node.name());
      check_recursion_level(node.name());
    }
    if (!growth_limit_) check_stack_size();
    std::ranges::stable_sort(result.grown_frames, {},
                             [](const FrameGrowth& frame) { return frame.before - frame.after; });
    std::ranges::stable_sort(result.stack_depths, std::greater{}, &StackDepth::after);
  }

 private:
  static std::int64_t get_frame_size(const StackModel& stacks, const std::string& name) {
    std::int64_t frame = 0;
    for (const std::size_t node : stacks.graph.find_by_name(name)) {
      frame = std::max(frame, stacks.graph.nodes[node].code().frame);
    }
    return frame;
  }

  // Undecoded instructions may allocate any amount, so growth is known only if they are unchanged.
  void check_undecoded_frame(const CallGraph::Node& function) const {
    const auto has_same_encodings = [&](std::size_t original) {
      return before_.graph.nodes[original].code().undecoded == function.code().undecoded;
    };
    if (function.code().undecoded.empty() ||
        std::ranges::any_of(before_.graph.find_by_name(function.name()), has_same_encodings)) {
      return;
    }
    comparison_.add_violation(
        Violation::Kind::undecoded_frame,
        std::format("the stack usage of {} is unknown: it has new instructions that "
                    "Smartest cannot decode",
                    demangle(function.name())),
        {&function});
  }

  void check_root(const std::string& name) {
    std::vector<std::size_t> roots = after_.graph.find_by_name(name);
    std::erase_if(roots,
                  [&](std::size_t node) { return after_.roles[node] == StackModel::Role::none; });
    if (roots.empty()) return;
    const std::size_t root = after_.find_deepest_node(roots);
    const std::size_t original = before_.find_deepest_node(before_.graph.find_by_name(name));
    std::int64_t baseline = before_.usage.get_requirement(original).max_depth;
    std::int64_t candidate = after_.usage.get_requirement(root).max_depth;
    comparison_.result.stack_depths.push_back({demangle(name), baseline, candidate});
    if (!growth_limit_ && after_.has_ample_stack(root)) return;

    const StackGrowthLimit growth_limit =
        growth_limit_.value_or(get_default_growth_limit(after_.graph.nodes[root].image->elf));
    if (candidate <= get_max_usage(growth_limit, baseline) ||
        is_shared_stack_within_limit(root, candidate - baseline, growth_limit)) {
      if (!before_.usage.get_requirement(original).depth_at_indirect_call) return;
      // The callback is a root too, so its own growth is left out here.
      const std::int64_t growth =
          after_.usage.get_requirement(root).depth_at_indirect_call.value_or(0) -
          before_.usage.get_requirement(original).depth_at_indirect_call.value_or(0);
      baseline = before_.get_depth_with_callback(original);
      candidate = std::min(after_.get_depth_with_callback(root), baseline + growth);
      if (candidate <= get_max_usage(growth_limit, baseline) ||
          is_shared_stack_within_limit(root, candidate - baseline, growth_limit))
        return;
    }
    add_violation(std::format("worst-case stack usage from {} {}", demangle(name),
                              format_growth(growth_limit, baseline, candidate)),
                  after_.usage.get_deepest_path(root));
  }

  // Start-up code and the handlers share one stack, so the default limit applies to their sum.
  bool is_shared_stack_within_limit(std::size_t root, std::int64_t growth,
                                    const StackGrowthLimit& growth_limit) const {
    if (growth_limit_ || after_.roles[root] == StackModel::Role::callback ||
        !after_.is_on_main_stack(root))
      return false;
    const std::int64_t baseline = before_.get_min_requirement();
    return std::max(baseline + growth, after_.get_min_requirement()) <=
           get_max_usage(growth_limit, baseline);
  }

  void check_recursion_level(const std::string& name) {
    const auto bytes_per_recursion = [&](const StackModel& stacks) {
      std::int64_t bytes = 0;
      for (const std::size_t node : stacks.graph.find_by_name(name)) {
        bytes = std::max(bytes, stacks.usage.get_requirement(node).bytes_per_recursion.value_or(0));
      }
      return bytes;
    };
    const std::int64_t baseline = bytes_per_recursion(before_);
    const std::int64_t candidate = bytes_per_recursion(after_);
    const std::size_t function = after_.find_deepest_node(after_.graph.find_by_name(name));
    const ElfFile& file = after_.graph.nodes[function].image->elf;
    const StackGrowthLimit growth_limit = growth_limit_.value_or(get_default_recursion_limit(file));
    if (baseline == 0 || candidate <= get_max_usage(growth_limit, baseline)) return;
    add_violation(std::format("stack usage per recursion level in {} {}", demangle(name),
                              format_growth(growth_limit, baseline, candidate)),
                  after_.usage.get_requirement(function).recursion_cycle);
  }

  // Where the baseline seems not to fit either, its deepest path is one that is never taken.
  void check_stack_size() {
    if (!before_.stack_size || !after_.stack_size ||
        before_.get_min_requirement() > *before_.stack_size)
      return;
    if (after_.get_min_requirement() <= *after_.stack_size) return;
    std::vector<std::size_t> path;
    for (const StackModel::Role role : {StackModel::Role::start, StackModel::Role::handler}) {
      const std::vector<std::size_t> roots = after_.find_nodes(role);
      if (roots.empty()) continue;
      std::ranges::copy(after_.usage.get_deepest_path(after_.find_deepest_node(roots)),
                        std::back_inserter(path));
    }
    add_violation(std::format("worst-case stack usage grows from {} to {} bytes (stack size {})",
                              format_with_commas(before_.get_min_requirement()),
                              format_with_commas(after_.get_min_requirement()),
                              format_with_commas(*after_.stack_size)),
                  path);
  }

  // The baseline's functions that `function` reached and now calls no more.
  std::vector<const CallGraph::Node*> find_inlined_callees(const CallGraph::Node& function) const {
    Names visited = {function.name()};
    for (const CallSite& site : function.code().calls) visited.insert(site.name);
    std::vector<const CallGraph::Node*> inlined;
    for (std::vector<std::size_t> pending = before_.graph.find_by_name(function.name());
         !pending.empty();) {
      const CallGraph::Node& caller = before_.graph.nodes[pending.back()];
      pending.pop_back();
      for (const CallGraph::Edge& edge : caller.edges) {
        if (edge.to == CallGraph::kNone || !before_.graph.nodes[edge.to].is_project_code) continue;
        if (!visited.insert(edge.site->name).second) continue;
        inlined.push_back(&before_.graph.nodes[edge.to]);
        pending.push_back(edge.to);
      }
    }
    return inlined;
  }

  void add_violation(std::string message, const std::vector<std::size_t>& path) const {
    std::map<std::string, std::int64_t> growth;
    std::map<std::string, std::int64_t> inlined_frames;
    std::vector<const CallGraph::Node*> involved;
    std::vector<const CallGraph::Node*> on_path;
    for (const std::size_t index : path) {
      const CallGraph::Node& node = after_.graph.nodes[index];
      if (!node.is_project_code) continue;
      on_path.push_back(&node);
      const std::int64_t frame_growth = node.code().frame - get_frame_size(before_, node.name());
      if (frame_growth <= 0) continue;
      growth[node.name()] = frame_growth;
      involved.push_back(&node);
      for (const CallGraph::Node* callee : find_inlined_callees(node)) {
        if (callee->code().frame > 0) inlined_frames[callee->name()] = callee->code().frame;
      }
    }
    // With no larger frame, a tail call became a call.
    Violation& violation = comparison_.add_violation(
        Violation::Kind::stack_depth, std::move(message), involved.empty() ? on_path : involved);
    violation.grown_functions = sort_by_amount(growth);
    violation.inlined_functions = sort_by_amount(inlined_frames);
  }

  const CallComparison& comparison_;
  const StackModel before_;
  const StackModel after_;
  std::optional<StackGrowthLimit> growth_limit_;
};

}  // namespace

void check_stack(const CallComparison& comparison,
                 const std::optional<StackGrowthLimit>& growth_limit) {
  StackCheck(comparison, growth_limit).run();
}

}  // namespace smartest
