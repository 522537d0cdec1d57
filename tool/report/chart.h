#pragma once

#include <string>
#include <vector>

#include "report/html.h"

namespace smartest {

// Both of the page's charts are staircases: the best so far, and the best within a size.
struct Chart {
  struct Mark {
    double x = 0;
    double y = 0;
    bool is_highlighted = false;
  };
  struct Level {
    std::string name;
    double y = 0;
  };

  std::string x_title, y_title;
  std::vector<Mark> marks;    // In any order. Those that are not finite are left out.
  std::vector<Level> levels;  // Horizontal lines to compare with.
};

// Inline SVG; nothing if there are no marks.
Html draw_chart(Chart chart);

}  // namespace smartest
