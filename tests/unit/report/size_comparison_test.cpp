#include "report/size_comparison.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

using namespace smartest;

TEST_CASE("a comparison lists what changed, the largest change first") {
  const SizeComparison comparison = compare_sizes(
      {{{"a.c", "same", {10, 0}}, {"a.c", "grows", {100, 0}}, {"b.c", "goes", {7, 4}}}},
      {{{"a.c", "same", {10, 0}}, {"a.c", "grows", {130, 0}}, {"c.cpp", "_Z3newi", {900, 0}}}});
  CHECK(format_comparison(comparison, {{&Sizes::flash, 5, true}}, {false, 2}) ==
        "Flash: 117 -> 1,040 bytes (+923, +788.9%)\n"
        "Static RAM: 4 -> 0 bytes (-4, -100.0%)\n"
        "Flash grew by 923 bytes, more than the limit of 5% (5 bytes).\n"
        "\n"
        "     Flash    Before     After       RAM  File\n"
        "      +900         0       900            c.cpp\n"
        "       +30       110       140            a.c\n"
        "        -7         7         0        -4  (1 more)\n"
        "\n"
        "     Flash    Before     After       RAM  Function or variable\n"
        "      +900         0       900            new(int) in c.cpp, new\n"
        "       +30       100       130            grows in a.c\n"
        "        -7         7         0        -4  (1 more)\n");
}

TEST_CASE("a file is the same under another directory, or where one side does not know it") {
  const SizeComparison comparison = compare_sizes({{{"old/src/io/init.c", "init", {10, 0}},
                                                    {"old/src/net/init.c", "init", {20, 0}},
                                                    {"", "puts", {30, 0}}}},
                                                  {{{"io/init.c", "init", {10, 0}},
                                                    {"net/init.c", "init", {22, 0}},
                                                    {"libc.a", "puts", {30, 0}}}});
  REQUIRE(comparison.files.size() == 1);
  CHECK(comparison.files[0].file == "net/init.c");
  CHECK(comparison.symbols.size() == 1);
}

TEST_CASE("growth that equals the limit passes") {
  const Change total{{10000, 100}, {10057, 90}};
  CHECK_FALSE(GrowthLimit{&Sizes::flash, 57}.is_exceeded(total));
  CHECK(GrowthLimit{&Sizes::flash, 56}.is_exceeded(total));
  CHECK_FALSE(GrowthLimit{&Sizes::flash, 0.57, true}.is_exceeded(total));
  CHECK(GrowthLimit{&Sizes::flash, 0.56, true}.is_exceeded(total));
  CHECK_FALSE(GrowthLimit{&Sizes::ram, 0}.is_exceeded(total));
}

TEST_CASE("no name leaves its cell of a Markdown table") {
  const auto markdown = [](const std::string& name) {
    return format_comparison(compare_sizes({}, {{{name, name, {1, 0}}}}), {}, {true, 9});
  };
  CHECK(markdown("operator|<T>").contains("| `operator\\|<T>` | +1 |"));
  CHECK(markdown("`a``").contains("| ``` `a`` ``` | +1 |"));
  const auto cell_borders = [](const std::string& text) {
    return std::ranges::count(replace_all(text, "\\|", ""), '|') + std::ranges::count(text, '\n');
  };
  CHECK(rc::check([&](const std::string& noise) {
    RC_ASSERT(cell_borders(markdown("|\n" + noise)) == cell_borders(markdown("plain")));
  }));
}

TEST_CASE("the changes of files, and of symbols, add up to that of the image") {
  using Rows = std::vector<std::tuple<std::uint8_t, std::uint8_t, std::uint16_t>>;
  CHECK(rc::check([](const Rows& old_rows, const Rows& new_rows) {
    std::int64_t growth = 0;
    const auto inventory = [&](const Rows& rows, int sign) {
      const std::vector<std::string> files{"", "a.c", "x/a.c", "y/a.c", "y/b.c"};
      Inventory made;
      for (const auto& [file, symbol, bytes] : rows) {
        made.items.push_back({files[file % files.size()], std::to_string(symbol % 9), {bytes, 0}});
        growth += std::int64_t{sign} * bytes;
      }
      return made;
    };
    const SizeComparison comparison =
        compare_sizes(inventory(old_rows, -1), inventory(new_rows, 1));
    for (const auto& rows : {comparison.files, comparison.symbols}) {
      Change sum;
      for (const auto& row : rows) sum.add(row.change);
      RC_ASSERT(sum.flash() == growth);
    }
  }));
}
