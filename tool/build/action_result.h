#pragma once

#include <expected>
#include <string>

#include "binary/link_artifacts.h"
#include "binary/measure.h"
#include "build/runner.h"

namespace smartest {

// The metrics of an object or an image.
struct ActionOutput {
  Measurement measured;
  ResourceUsage usage;  // Determines the limits of later jobs, and never a score.
  Overflow overflow;    // Of an image that was linked although it exceeds its memory regions.
};

// The error is the diagnostic output. A candidate that does not build is an expected failure.
using ActionResult = std::expected<ActionOutput, std::string>;

// Returns an empty measurement for a failed action.
const Measurement& get_measurement_or_empty(const ActionResult& result);

ActionResult measure_file(const fs::path& file);

// The metrics of a static or object library.
ActionOutput sum_objects(const std::vector<Measurement>& objects);

}  // namespace smartest
