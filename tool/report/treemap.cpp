// The layout is the squarified treemap of Bruls, Huizing and van Wijk. It is done here, in per
// cent of the page's width, so that the page needs no script.
#include "report/treemap.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "report/breakdown.h"
#include "report/wording.h"

namespace smartest {
namespace {

// In pixels, on a page of full width. The style sheet keeps the same proportions.
constexpr Rectangle whole_map{0, 0, 1000, 560};
constexpr double heading_height = 18;
constexpr double min_label_width = 36;
// Smaller tiles are merged, so that a large image gives no more than about a thousand.
constexpr std::int64_t max_tile_count = 1000;

struct Tile {
  std::string name;
  std::int64_t bytes = 0;
  std::string detail;
  const char* style = "own";
  std::vector<Tile> parts;
};

// newlib starts the name of every member in the same way, which would fill a small tile.
std::string remove_newlib_prefix(const std::string& member) {
  return matches_glob("lib*_a-*", member) ? member.substr(member.find('-') + 1) : member;
}

std::vector<Tile> create_tiles(const Report& report) {
  std::vector<Tile> tiles;
  for (std::size_t file = 0; file < report.files.size(); ++file) {
    const std::string& name = report.files[file].name;
    if (name.empty()) continue;
    Tile tile{fs::path(name).filename(), get_total(report.files[file]).after.flash, name};
    for (const Part& part : group_by_symbol(report, file)) {
      tile.parts.push_back({part.name, part.change.after.flash, "in " + name});
    }
    tiles.push_back(std::move(tile));
  }
  const Report::Libraries libraries = report.libraries.value_or(Report::Libraries{});
  for (const Report::Library& library : libraries.linked) {
    Tile tile{library.name, get_total(library).flash, "", "library"};
    for (const Report::Member& member : library.members) {
      tile.parts.push_back({remove_newlib_prefix(member.name), member.sizes.flash,
                            format_reference_chain(member.chain, member.place), "library"});
    }
    tiles.push_back(std::move(tile));
  }
  std::int64_t rest = report.tuned.flash;
  for (const Tile& tile : tiles) rest -= tile.bytes;
  tiles.push_back({report.libraries ? "strings, tables, padding" : "strings, libraries, padding",
                   rest, "", "rest"});
  return tiles;
}

std::vector<Tile> merge_small_tiles(std::vector<Tile> tiles, std::int64_t min_bytes) {
  std::erase_if(tiles, [](const Tile& tile) { return tile.bytes <= 0; });
  std::ranges::stable_sort(tiles, std::greater{}, &Tile::bytes);
  const auto small =
      std::ranges::find_if(tiles, [&](const Tile& tile) { return tile.bytes < min_bytes; });
  if (tiles.end() - small <= 1) return tiles;
  Tile merged{std::format("{} more", tiles.end() - small), 0, "", small->style};
  for (auto tile = small; tile != tiles.end(); ++tile) {
    merged.bytes += tile->bytes;
    if (std::string_view(tile->style) != merged.style) merged.style = "rest";
  }
  tiles.erase(small, tiles.end());
  tiles.push_back(std::move(merged));
  std::ranges::stable_sort(tiles, std::greater{}, &Tile::bytes);
  return tiles;
}

Html draw_tiles(std::vector<Tile> all, const Rectangle& area, std::int64_t min_bytes) {
  std::vector<Tile> tiles = merge_small_tiles(std::move(all), min_bytes);
  std::vector<double> weights;
  weights.reserve(tiles.size());
  for (const Tile& tile : tiles) weights.push_back(static_cast<double>(tile.bytes));
  const std::vector<Rectangle> rectangles = squarify(weights, area);
  Html drawn;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    Tile& tile = tiles[i];
    const auto [x, y, width, height] = rectangles[i];
    const bool has_label = width >= min_label_width && height >= heading_height;
    const bool shows_parts = !tile.parts.empty() && has_label && height >= 2 * heading_height;
    drawn += html(
        "<div class=\"{}{}\" style=\"left:{:.2f}%;top:{:.2f}%;width:{:.2f}%;height:{:.2f}%\" "
        "title=\"{}: {}\n{}\">{}</div>\n",
        tile.style, tile.parts.empty() ? "" : " group", 100 * x / whole_map.width,
        100 * y / whole_map.height, 100 * width / whole_map.width, 100 * height / whole_map.height,
        tile.name, format_count(tile.bytes, "byte"), tile.detail,
        has_label ? html("{} <small>{}</small>", tile.name, format_with_commas(tile.bytes))
                  : Html{});
    if (shows_parts) {
      drawn += draw_tiles(std::move(tile.parts),
                          {x + 2, y + heading_height, width - 4, height - heading_height - 2},
                          min_bytes);
    }
  }
  return drawn;
}

}  // namespace

std::vector<Rectangle> squarify(const std::vector<double>& weights, Rectangle area) {
  const double scale =
      area.width * area.height / std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<Rectangle> rectangles;
  for (std::size_t first = 0, end = 0; first < weights.size(); first = end) {
    // A strip along the shorter side takes tiles for as long as that makes them squarer.
    const bool is_vertical = area.width >= area.height;
    const double side = is_vertical ? area.height : area.width;
    const auto get_worst_ratio = [&](double sum, double last) {
      const double thickness = sum * scale / side;
      return std::max(side * weights[first] / sum / thickness, thickness / (side * last / sum));
    };
    double sum = weights[end++];
    while (end < weights.size() && get_worst_ratio(sum + weights[end], weights[end]) <=
                                       get_worst_ratio(sum, weights[end - 1])) {
      sum += weights[end++];
    }
    const double thickness = sum * scale / side;
    double offset = 0;
    for (std::size_t i = first; i < end; ++i) {
      const double length = side * weights[i] / sum;
      rectangles.push_back(is_vertical ? Rectangle{area.x, area.y + offset, thickness, length}
                                       : Rectangle{area.x + offset, area.y, length, thickness});
      offset += length;
    }
    (is_vertical ? area.x : area.y) += thickness;
    (is_vertical ? area.width : area.height) -= thickness;
  }
  return rectangles;
}

Html render_treemap(const Report& report) {
  if (report.tuned.flash <= 0) return {};
  return html(R"(<div class="treemap" role="img" aria-label="Flash by file and library">{}</div>)",
              draw_tiles(create_tiles(report), whole_map, report.tuned.flash / max_tile_count));
}

}  // namespace smartest
