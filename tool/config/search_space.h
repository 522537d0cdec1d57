#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/text.h"

namespace smartest {

// What one value of an option adds to the project's commands.
struct Value {
  Arguments compile;
  Arguments link;
  std::string listed_as;  // In rules/, where `compile` has more flags than are listed there.

  // The flags as one string, which names the value in reports.
  std::string name() const;
};

struct Option {
  std::string name;
  std::string option_class = "safe";
  std::vector<Value> values;   // values[0] adds nothing: it is what the project has now.
  bool image_wide = false;     // Only a link shows its worth, and all files share one value.
  bool on_by_default = false;  // A pass that -Os runs and values[1] turns off: the papers' genes.
  bool per_function = false;   // GCC's optimize attribute can set it for one function.
};

// A point of a space. The empty candidate is where the search starts.
class Candidate {
 public:
  struct Choice {
    std::uint16_t option;
    std::uint16_t value;
    auto operator<=>(const Choice&) const = default;
  };

  std::size_t get(std::size_t option) const;
  void set(std::size_t option, std::size_t value);
  Candidate with(std::size_t option, std::size_t value) const;
  const std::vector<Choice>& choices() const { return choices_; }  // Those not 0, in order.

  // How much there is to it; of two equal scores the lighter candidate wins.
  std::size_t weight() const { return choices_.size() + passes.size(); }
  auto operator<=>(const Candidate&) const = default;

  // Indices into SearchSpace::passes, in running order. Empty means the compiler's own pipeline.
  std::vector<std::uint16_t> passes;

 private:
  std::vector<Choice> choices_;
};

struct SearchSpace {
  std::vector<Option> options;
  std::vector<std::string>
      passes;  // Empty unless the order of passes is searched; passes[0] is the whole pipeline.
  std::vector<std::vector<std::uint16_t>> sequences;  // Of passes, that often win elsewhere.

  Arguments compile_flags(const Candidate& candidate) const;
  SearchSpace where(const std::function<bool(const Option&)>& keep) const;
  SearchSpace without_image_wide() const;
};

// The flag by which cmake/launch.sh learns a file's sequence.
std::string format_pass_sequence_flag(const std::vector<std::string>& passes);

}  // namespace smartest
