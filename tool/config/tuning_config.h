// The result of tuning as typed values. lowering.h turns it into command-line flags.
#pragma once

#include <optional>
#include <variant>

#include "config/code_region.h"
#include "config/search_space.h"

namespace smartest {

// Option names that the optimizer treats specially.
inline constexpr std::string_view kLevelOption = "level";
inline constexpr std::string_view kLtoOption = "lto";

enum class Inlining { kNever, kAlways };

struct PassSequence {
  std::vector<std::string> passes;  // LLVM passes, in the spelling of rules/passes.txt.
  bool operator==(const PassSequence&) const = default;
};

// A symbol that the link must not discard.
struct KeptSymbol {
  std::string name;
  bool operator==(const KeptSymbol&) const = default;
};

// Arguments are link flags for the image, compile flags for a unit, and the options of GCC's
// optimize attribute for a function.
using OptionValue = std::variant<Arguments, Inlining, PassSequence, KeptSymbol>;

// One option's value in one region: the smallest change that validation can reject.
struct OptionAssignment {
  CodeRegion region;  // The image, or at most one unit.
  std::string option;
  OptionValue value;
  std::string option_class = "safe";
  bool is_shared = false;                 // Chosen for all units together.
  std::optional<double> marginal_saving;  // The cost increase without it, where measured.

  const TranslationUnit* get_unit() const { return region.get_first_unit(); }
};

OptionAssignment assign_function_options(const FunctionId& function, Arguments flags);
OptionAssignment assign_inlining(const FunctionId& function, Inlining inlining);
OptionAssignment assign_pass_sequence(const TranslationUnit& unit, PassSequence sequence);
OptionAssignment assign_kept_symbol(const std::string& symbol);

// A map from region and option to a value. It keeps insertion order, which is command-line order.
class TuningConfig {
 public:
  TuningConfig() = default;
  TuningConfig(std::initializer_list<OptionAssignment> assignments) : assignments_(assignments) {}

  // The region and option of `assignment` must not be present yet; see merge().
  void add(OptionAssignment assignment) { assignments_.push_back(std::move(assignment)); }
  void add(const TuningConfig& other) { assignments_.append_range(other.assignments_); }

  // This configuration with `changes` appended. They replace values of the same region and option.
  [[nodiscard]] TuningConfig merge(const TuningConfig& changes) const;

  [[nodiscard]] TuningConfig filter(const std::function<bool(const OptionAssignment&)>& keep) const;

  // The assignments of each unit, with those of its functions. Null maps to those of the image.
  UnitMap<TuningConfig> group_by_unit() const;

  const OptionAssignment* find_option(std::string_view option) const;  // In any region.

  auto begin() { return assignments_.begin(); }
  auto end() { return assignments_.end(); }
  auto begin() const { return assignments_.begin(); }
  auto end() const { return assignments_.end(); }
  std::size_t size() const { return assignments_.size(); }
  bool empty() const { return assignments_.empty(); }

 private:
  std::vector<OptionAssignment> assignments_;
};

// A candidate of `space` as assignments to one unit.
TuningConfig assign_candidate(const TranslationUnit& unit, const SearchSpace& space,
                              const Candidate& candidate);

// The values of `space` whose compile flags appear in `flags`.
Candidate find_candidate(const SearchSpace& space, const Arguments& flags);

}  // namespace smartest
