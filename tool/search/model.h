// What training learned about one compiler and architecture. Values go by name, so
// a model still fits a space from which the project's flags or FORBID have taken options.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "config/search_space.h"
#include "support/files.h"
#include "toolchain/compiler.h"

namespace smartest {

// The changes in bytes that are told apart, for a function of kTypicalFunction bytes.
constexpr std::array<float, 14> kChanges = {-128, -64, -32, -16, -8, -4, -2,
                                            2,    4,   8,   16,  32, 64, 128};
constexpr float kTypicalFunction = 300;

// What setting one value does to a typical function: the odds of each change against none.
using Effect = std::array<float, kChanges.size()>;

// The mean share of a function that a value saves, counting a loss as nothing; and the reverse.
double get_mean_gain(const Effect& effect);
double get_mean_loss(const Effect& effect);

struct Solution {
  std::vector<std::string> values;
  double gain = 0;  // The share of the baseline saved: 0.05 is 5%.
};

struct TrainingFile {
  std::string package;  // Evaluations leave out whole packages.
  std::string name;
  std::vector<double> features;  // Empty if libclang could not parse it.
  std::int64_t baseline = 0;
  std::vector<Solution> solutions;  // Best first, and pruned. Empty if nothing helped.
};

struct Model {
  std::map<std::string, Effect> effects;
  std::vector<TrainingFile> files;
};

Model load_model(const fs::path& file);  // Throws on a damaged file or a newer format.
void save_model(const Model& model, const fs::path& file);

// The model of rules/ that is nearest to this compiler. It lives as long as the program.
const Model& get_shipped_model(const Compiler& compiler);

// The value as rules/ lists it, without what one project or LTO adds to it.
std::string get_model_value_name(const Value& value);

// Translates between a model's names and one space.
class ValueNames {
 public:
  explicit ValueNames(const SearchSpace& space);

  Candidate candidate(
      const std::vector<std::string>& values) const;  // Skips those that the space lacks.

 private:
  std::map<std::string, Candidate::Choice> choices_;
};

std::vector<std::string> get_value_names(const SearchSpace& space, const Candidate& candidate);

}  // namespace smartest
