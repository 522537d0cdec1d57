// A model is a text file of tab-separated records:
//   smartest-model  <format>
//   value  <name>  [<effect, in parts of 10,000>]
//   file   <package>  <name>  <baseline>  <features>  <solution>...
// A solution is its gain and then its values, each as the position of its `value` record.
#include "search/model.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>
#include <set>

#include "support/error.h"

namespace smartest {
namespace {

constexpr int kModelFormat = 1;
constexpr double kEffectParts = 1e4;
constexpr std::string_view kModelMagic = "smartest-model\t";
constexpr std::string_view kNoText = "-";  // Stands for an empty field.

std::vector<double> parse_model_numbers(std::string_view field) {
  std::vector<double> numbers;
  if (field == kNoText) return numbers;
  for (const std::string& word : split(field, " ")) {
    const char* end = word.data() + word.size();
    double number = 0;
    if (std::from_chars(word.data(), end, number).ptr != end || !(std::abs(number) < 1e15)) {
      throw Error("'{}' is not a number", word);
    }
    numbers.push_back(number);
  }
  return numbers;
}

Solution parse_solution(std::string_view field, const std::vector<std::string>& names) {
  const std::vector<double> numbers = parse_model_numbers(field);
  if (numbers.empty()) throw Error("a solution is empty");
  Solution solution{.gain = numbers[0]};
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    if (numbers[i] < 0 || numbers[i] >= static_cast<double>(names.size())) {
      throw Error("there is no value {}", numbers[i]);
    }
    solution.values.push_back(names[static_cast<std::size_t>(numbers[i])]);
  }
  return solution;
}

void parse_record(const std::vector<std::string>& fields, std::vector<std::string>& names,
                  Model& model) {
  if (fields[0] == "value" && (fields.size() == 2 || fields.size() == 3)) {
    names.push_back(fields[1]);
    if (fields.size() == 2) return;
    const std::vector<double> numbers = parse_model_numbers(fields[2]);
    if (numbers.size() != kChanges.size() || std::ranges::min(numbers) <= 0) {
      throw Error("an effect needs {} positive numbers", kChanges.size());
    }
    std::ranges::transform(numbers, model.effects[fields[1]].begin(),
                           [](double parts) { return static_cast<float>(parts / kEffectParts); });
  } else if (fields[0] == "file" && fields.size() >= 5) {
    TrainingFile file{fields[1], fields[2], parse_model_numbers(fields[4])};
    const std::vector<double> baseline = parse_model_numbers(fields[3]);
    if (baseline.size() != 1) throw Error("a file needs one baseline");
    file.baseline = static_cast<std::int64_t>(baseline[0]);
    for (std::size_t i = 5; i < fields.size(); ++i) {
      file.solutions.push_back(parse_solution(fields[i], names));
    }
    model.files.push_back(std::move(file));
  } else {
    throw Error("the record is incomplete or unknown");
  }
}

std::string format_model_field(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view("\t\r\n").contains({&letter, 1}); }, ' ');
  return text.empty() ? std::string(kNoText) : text;
}

std::string format_file_record(const TrainingFile& file, const std::vector<std::string>& names) {
  std::vector<std::string> features;
  features.reserve(file.features.size());
  for (const double feature : file.features) features.push_back(std::format("{:.5g}", feature));
  std::vector<std::string> fields{"file", format_model_field(file.package),
                                  format_model_field(file.name), std::to_string(file.baseline),
                                  format_model_field(join(features))};
  for (const Solution& solution : file.solutions) {
    std::string& field = fields.emplace_back(std::format("{:.4g}", solution.gain));
    for (const std::string& value : solution.values) {
      field += std::format(" {}", std::ranges::lower_bound(names, value) - names.begin());
    }
  }
  return join(fields, "\t") + "\n";
}

double get_mean_share(const Effect& effect, float direction) {
  double total = 1;
  double bytes = 0;
  for (std::size_t i = 0; i < effect.size(); ++i) {
    total += effect[i];
    bytes += effect[i] * std::max(direction * kChanges[i], 0.0F);
  }
  return bytes / total / kTypicalFunction;
}

}  // namespace

double get_mean_gain(const Effect& effect) {
  return get_mean_share(effect, -1);
}
double get_mean_loss(const Effect& effect) {
  return get_mean_share(effect, 1);
}

Model load_model(const fs::path& file) {
  const std::vector<std::string> lines = split(read_file(file), "\r\n");
  if (lines.empty() || !lines[0].starts_with(kModelMagic)) {
    throw Error("{} is not a model. `smartest train` makes one.", file.string());
  }
  if (lines[0] != std::format("{}{}", kModelMagic, kModelFormat)) {
    throw Error("{} is a model of format {}, and this Smartest reads format {}. Upgrade Smartest.",
                file.string(), lines[0].substr(kModelMagic.size()), kModelFormat);
  }
  Model model;
  std::vector<std::string> names;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    try {
      if (!trim(lines[i]).empty()) parse_record(split(lines[i], "\t"), names, model);
    } catch (const Error& error) {
      throw Error("{}:{}: the model is damaged: {}. Train it again.", file.string(), i + 1,
                  error.what());
    }
  }
  return model;
}

void save_model(const Model& model, const fs::path& file) {
  std::set<std::string> distinct;
  for (const auto& [name, effect] : model.effects) distinct.insert(name);
  for (const TrainingFile& trained : model.files) {
    for (const Solution& solution : trained.solutions) {
      distinct.insert(solution.values.begin(), solution.values.end());
    }
  }
  const std::vector<std::string> names(distinct.begin(), distinct.end());

  std::string text = std::format("{}{}\n", kModelMagic, kModelFormat);
  for (const std::string& name : names) {
    text += "value\t" + name;
    if (const auto found = model.effects.find(name); found != model.effects.end()) {
      std::vector<std::string> odds;
      for (const float odd : found->second)
        odds.push_back(std::format("{:.3g}", odd * kEffectParts));
      text += "\t" + join(odds);
    }
    text += "\n";
  }
  for (const TrainingFile& trained : model.files) text += format_file_record(trained, names);
  write_atomically(file, text);
}

const Model& get_shipped_model(const Compiler& compiler) {
  static std::mutex mutex;
  static std::map<std::string, Model> loaded;
  const std::scoped_lock lock(mutex);
  const std::string name = compiler.family + "-" + compiler.architecture;
  if (!loaded.contains(name)) {
    // Most of what pays is a matter of the compiler's middle end, which all targets share.
    // The Arm models had the most training.
    fs::path file = get_data_file("rules/models/" + name + ".model");
    if (!fs::exists(file)) file = get_data_file("rules/models/" + compiler.family + "-arm.model");
    loaded[name] = load_model(file);
  }
  return loaded.at(name);
}

std::string get_model_value_name(const Value& value) {
  if (!value.listed_as.empty()) return value.listed_as;
  return join(value.compile.empty() ? value.link : value.compile);
}

ValueNames::ValueNames(const SearchSpace& space) {
  for (std::size_t option = 0; option < space.options.size(); ++option) {
    const std::vector<Value>& values = space.options[option].values;
    for (std::size_t value = 1; value < values.size(); ++value) {
      choices_[get_model_value_name(values[value])] = {static_cast<std::uint16_t>(option),
                                                       static_cast<std::uint16_t>(value)};
    }
  }
}

Candidate ValueNames::candidate(const std::vector<std::string>& values) const {
  Candidate candidate;
  for (const std::string& name : values) {
    const auto found = choices_.find(name);
    if (found != choices_.end()) candidate.set(found->second.option, found->second.value);
  }
  return candidate;
}

std::vector<std::string> get_value_names(const SearchSpace& space, const Candidate& candidate) {
  std::vector<std::string> names;
  for (const auto [option, value] : candidate.choices()) {
    names.push_back(get_model_value_name(space.options[option].values[value]));
  }
  return names;
}

}  // namespace smartest
