#pragma once

#include <vector>

#include "report/html.h"
#include "report/report.h"

namespace smartest {

struct Rectangle {
  double x = 0, y = 0, width = 0, height = 0;
};

// Divides `area` into one rectangle for each weight, as near to squares as it can. The weights
// are positive, with the largest first.
std::vector<Rectangle> squarify(const std::vector<double>& weights, Rectangle area);

// The image's flash: files with their symbols, and libraries with their members.
Html render_treemap(const Report& report);

}  // namespace smartest
