// What a function does that depends on how it was optimised: its run-time checks, and the rounding
// of its arithmetic. Inlining moves operations between functions, so each is compared together with
// the callees that either build inlined; and copying or merging code changes their number, so a
// change of number alone proves nothing.

#include <algorithm>
#include <array>
#include <format>

#include "validate/call_comparison.h"

namespace smartest {
namespace {

using Inlined = CallComparison::Inlined;
using NodeTest = std::function<bool(const CallGraph::Node&)>;
using NameTest = bool (*)(const std::string&);

// Reports each function with code that `is_relevant`, if it `differs` however inlining is
// accounted for.
void compare_functions(
    const CallComparison& comparison, Violation::Kind kind, std::string_view description,
    const NodeTest& is_relevant,
    const std::function<bool(const InlinedProfile&, const InlinedProfile&, Inlined)>& differs) {
  const auto is_relevant_project_code = [&](const CallGraph::Node& node) {
    return node.is_project_code && is_relevant(node);
  };
  const std::vector<bool> before =
      comparison.before.find_transitive_callers(is_relevant_project_code);
  const std::vector<bool> after =
      comparison.after.find_transitive_callers(is_relevant_project_code);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::size_t counterpart = comparison.candidate_indices[i];
    if (counterpart == CallGraph::kNone || !(before[i] || after[counterpart])) continue;
    const auto [own_baseline, own_candidate] =
        comparison.get_profiles(i, Inlined::unmatched_callees);
    if (!differs(own_baseline, own_candidate, Inlined::unmatched_callees)) continue;
    const auto [baseline, candidate] =
        comparison.get_profiles(i, Inlined::unmatched_and_surplus_callees);
    if (!differs(baseline, candidate, Inlined::unmatched_and_surplus_callees)) continue;
    std::vector<const CallGraph::Node*> involved;
    for (const InlinedProfile* profile : {&baseline, &candidate}) {
      for (const InlinedProfile::Part& part : profile->parts) {
        if (is_relevant(*part.node)) involved.push_back(part.node);
      }
    }
    involved.push_back(&comparison.before.nodes[i]);
    comparison.add_violation(
        kind, std::format("{} {}", demangle(involved.back()->name()), description), involved);
  }
}

NodeTest make_call_test(NameTest test) {
  return [test](const CallGraph::Node& node) {
    return std::ranges::any_of(node.code().calls, test, &CallSite::name);
  };
}

std::int64_t count_calls(const InlinedProfile& profile, NameTest test) {
  std::int64_t count = 0;
  for (const auto& [callee, sites] : profile.sites) count += test(callee) ? sites.get_total() : 0;
  return count;
}

// Printing to a stream has no buffer whose size the compiler could lose sight of.
bool is_fortified_function(const std::string& name) {
  static const std::vector<std::string> of_streams = {
      "__printf_chk", "__vprintf_chk", "__*[fd]printf_chk", "__*fwprintf_chk", "__*syslog_chk"};
  return name.starts_with("__") && (name.ends_with("_chk") || name == "__chk_fail") &&
         !matches_any_glob(of_streams, name);
}

bool is_unchecked_buffer_function(const std::string& name) {
  static const std::vector<std::string> globs = {
      "*memcpy*",      "*mempcpy", "*memmove*",        "*memset*", "__aeabi_memclr*", "st[rp]cpy",
      "st[rp][nl]cpy", "str*cat",  "wc[sp]*c[pa][yt]", "*sprintf", "*snprintf",       "*bzero",
      "bcopy",         "*read",    "pread*",           "recv*",    "*gets",           "getcwd",
      "realpath",      "readlink*"};
  return !is_fortified_function(name) && matches_any_glob(globs, name);
}

bool is_fused_function(const std::string& name) {
  return name == "fma" || name == "fmaf";
}

// The products that are fused with an addition, fused with a subtraction, and rounded.
using Products = std::array<std::int64_t, 3>;

Products count_products(const InlinedProfile& profile) {
  return {
      profile.sum_counts(&FunctionSummary::fused_adds) + count_calls(profile, is_fused_function),
      profile.sum_counts(&FunctionSummary::fused_subtracts),
      profile.sum_counts(&FunctionSummary::multiplies)};
}

// The same for each function that has any.
std::multiset<Products> count_products_by_function(const InlinedProfile& profile) {
  std::multiset<Products> all;
  for (const InlinedProfile::Part& part : profile.parts) {
    const FunctionSummary& code = part.node->code();
    all.insert({code.fused_adds, code.fused_subtracts, code.multiplies});
  }
  all.erase(Products{});
  return all;
}

// Unrolling a loop multiplies all kinds alike.
bool is_multiple_of(const Products& larger, const Products& smaller) {
  const std::int64_t smaller_total = smaller[0] + smaller[1] + smaller[2];
  const std::int64_t factor =
      smaller_total == 0 ? 0 : (larger[0] + larger[1] + larger[2]) / smaller_total;
  return factor != 0 &&
         larger == Products{smaller[0] * factor, smaller[1] * factor, smaller[2] * factor};
}

// In a*b + c*d either product may be the fused one, and inlining one of them changes the choice but
// not the count.
bool regroups_passed_products(const InlinedProfile& baseline, const InlinedProfile& candidate) {
  const std::multiset<Products> before = count_products_by_function(baseline);
  const std::multiset<Products> after = count_products_by_function(candidate);
  const auto passes_product = [](const InlinedProfile::Part& part) {
    return part.node->code().may_pass_product;
  };
  return before != after && before.size() + after.size() > 2 &&
         (std::ranges::any_of(baseline.parts, passes_product) ||
          std::ranges::any_of(candidate.parts, passes_product));
}

bool fusion_differs(const InlinedProfile& baseline, const InlinedProfile& candidate,
                    Inlined inlined) {
  const Products before = count_products(baseline);
  const Products after = count_products(candidate);
  const bool fused_before = before[0] + before[1] != 0;
  const bool fused_after = after[0] + after[1] != 0;
  if ((fused_before || fused_after) && regroups_passed_products(baseline, candidate)) return true;
  if (inlined == Inlined::unmatched_callees) return before != after;
  if (!fused_before && !fused_after) return false;
  if (before[2] == 0 && after[2] == 0) return fused_after != fused_before;

  // LTO finds code that is dead. Undoing a fusion would have added a rounded product.
  const auto joined_lto = [](const InlinedProfile& profile) {
    return profile.parts.front().node->symbol->input->from_lto;
  };
  if (joined_lto(candidate) && !joined_lto(baseline) && fused_after &&
      std::ranges::equal(after, before, std::less_equal{})) {
    return false;
  }
  return !is_multiple_of(before, after) && !is_multiple_of(after, before);
}

}  // namespace

// _FORTIFY_SOURCE checks a copy only where the compiler sees the buffer, as after inlining.
void check_buffer_checks(const CallComparison& comparison) {
  const auto count_unchecked_copies = [](const InlinedProfile& profile) {
    return count_calls(profile, is_unchecked_buffer_function) +
           profile.sum_counts(&FunctionSummary::block_copies);
  };
  compare_functions(
      comparison, Violation::Kind::lost_protection, "has lost a _FORTIFY_SOURCE bounds check",
      make_call_test(is_fortified_function),
      [&](const InlinedProfile& baseline, const InlinedProfile& candidate, Inlined) {
        const std::int64_t remaining_count = count_calls(candidate, is_fortified_function);
        return remaining_count < count_calls(baseline, is_fortified_function) &&
               (remaining_count == 0 ||
                count_unchecked_copies(candidate) > count_unchecked_copies(baseline));
      });
}

// A frame that nothing points into any more has nothing to protect.
void check_stack_protectors(const CallComparison& comparison) {
  const NodeTest is_protected = make_call_test(is_stack_protector_failure);
  const auto is_exposed = [](const InlinedProfile::Part& part) {
    return part.node->code().exposes_stack;
  };
  compare_functions(comparison, Violation::Kind::lost_protection, "has lost its stack protector",
                    is_protected,
                    [&](const InlinedProfile& baseline, const InlinedProfile& candidate, Inlined) {
                      return count_calls(baseline, is_stack_protector_failure) != 0 &&
                             count_calls(candidate, is_stack_protector_failure) == 0 &&
                             std::ranges::any_of(candidate.parts, is_exposed);
                    });
}

void check_fusion(const CallComparison& comparison) {
  compare_functions(
      comparison, Violation::Kind::changed_fusion,
      "fuses other multiplications with additions, which changes its results",
      [](const CallGraph::Node& node) {
        return node.code().fused_adds + node.code().fused_subtracts != 0;
      },
      fusion_differs);
}

}  // namespace smartest
