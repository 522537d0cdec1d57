#include "optimize/search_pass.h"

#include <cmath>

namespace smartest {
namespace {

using enum SearchPass::Regions;
using enum SearchPass::Evaluation;

struct PassRow {
  Scope scope;
  bool uses_lto;
  SearchPass pass;
};

// Under LTO, one link teaches a search of the whole image little more than it teaches each unit's,
// so that search gets only the options that a unit cannot measure. Inlining precedes the others
// there, since it decides which functions exist.
// clang-format off
constexpr PassRow kPassTable[] = {
  // scope           LTO      name                                 regions                evaluation share  merge  stops early
  {Scope::kTarget,   false,  {"searching",                         kImage,                kLink,     1,     0,     true}},
  {Scope::kFile,     false,  {"searching each file",               kUnits,                kCompile,  1,     0,     true}},
  {Scope::kPasses,   false,  {"searching each file",               kUnits,                kCompile,  1,     0,     true}},
  {Scope::kFunction, false,  {"searching each file",               kUnits,                kCompile,  0.5,   0,     true}},
  {Scope::kFunction, false,  {"searching each function",           kFunctions,            kCompile,  0.375, 0,     false}},
  {Scope::kFunction, false,  {"searching what to inline",          kInlining,             kLink,     0.125, 0.25,  false}},

  {Scope::kTarget,   true,   {"searching with LTO",                kImage,                kLink,     1,     0,     true}},
  {Scope::kFile,     true,   {"searching with LTO",                kCrossFunctionOptions, kLink,     0.1,   0,     true}},
  {Scope::kFile,     true,   {"searching each file under LTO",     kUnits,                kLink,     0.9,   0.125, true}},
  {Scope::kFunction, true,   {"searching with LTO",                kCrossFunctionOptions, kLink,     0.1,   0,     true}},
  {Scope::kFunction, true,   {"searching what to inline",          kInlining,             kLink,     0.15,  0.25,  false}},
  {Scope::kFunction, true,   {"searching each file under LTO",     kUnits,                kLink,     0.45,  0.125, false}},
  {Scope::kFunction, true,   {"searching each function under LTO", kFunctions,            kLink,     0.3,   0.125, false}},
};
// clang-format on

}  // namespace

std::vector<PlannedPass> plan_passes(Scope scope, bool uses_lto, int builds) {
  // Under LTO the code is generated at the link, where a unit has no pass sequence of its own.
  if (uses_lto && scope == Scope::kPasses) scope = Scope::kFile;
  std::vector<PlannedPass> plan;
  double planned_share = 0;
  int planned_builds = 0;
  for (const PassRow& row : kPassTable) {
    if (row.scope != scope || row.uses_lto != uses_lto) continue;
    const double time_share = row.pass.budget_share / (1 - planned_share);
    planned_share += row.pass.budget_share;
    const int total_builds = static_cast<int>(std::ceil(builds * planned_share - 1e-6));
    plan.push_back({row.pass, total_builds - planned_builds, time_share});
    planned_builds = total_builds;
  }
  // Without LTO, units stop at different times, so no number of builds is left for all of them.
  plan.back().takes_remainder = uses_lto;
  return plan;
}

}  // namespace smartest
