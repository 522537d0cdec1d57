#pragma once

#include "project/project.h"
#include "search/model.h"

namespace smartest {

struct Training {
  int budget = 0;  // Builds for each file, beside the one that scores its earlier tuning.
  int jobs = 1;
  fs::path cache_dir;
  Model known;  // Is extended: its effects are the start, and its other files stay.
};

// Searches each unit as an object, and learns from all that the searches saw. The units, the
// budget and the known model alone decide the result.
Model train(const std::vector<const TranslationUnit*>& units, const Training& training);

}  // namespace smartest
