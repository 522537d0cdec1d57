#include <doctest/doctest.h>

#include <algorithm>
#include "config/passes.h"

using namespace smartest;

namespace {

// With a fake opt that rejects each sequence that contains `rejected`.
Selection select_fake_passes(SpaceRequest request, const std::string& rejected = "nothing") {
  if (request.compiler.family.empty()) request.compiler.family = "clang";
  const FlagProber opt = [&](const std::vector<Value>& values) {
    std::vector<bool> is_supported;
    is_supported.reserve(values.size());
    for (const Value& value : values) is_supported.push_back(!value.name().contains(rejected));
    return is_supported;
  };
  Selection selection;
  select_passes(request, opt, selection);
  return selection;
}

}  // namespace

TEST_CASE("passes start with the whole pipeline, and follow ALLOW and FORBID") {
  const SearchSpace space = select_fake_passes({}).space;
  CHECK(space.passes.at(0) == "Oz");
  CHECK(std::ranges::contains(space.passes, "f.gvn"));
  CHECK_FALSE(std::ranges::contains(space.passes, "f.newgvn"));
  CHECK(std::ranges::contains(select_fake_passes({.allow = {"experimental"}}).space.passes,
                              "f.newgvn"));
  CHECK_FALSE(
      std::ranges::contains(select_fake_passes({.forbid = {"*gvn*"}}).space.passes, "f.gvn"));
}

TEST_CASE("the shipped sequences name only safe passes that exist") {
  std::size_t named = 0;
  for (const std::string& line : split(read_file(get_data_file("rules/passes.txt")), "\n")) {
    if (line.starts_with("sequence ")) named += split(line, " ").size() - 1;
  }
  std::size_t found = 0;
  for (const auto& sequence : select_fake_passes({}).space.sequences) found += sequence.size();
  CHECK(found == named);
  CHECK(found > 0);
}

TEST_CASE("an older opt gets the spelling that it accepts") {
  const SearchSpace space = select_fake_passes({}, "no-verify-fixpoint").space;
  CHECK(std::ranges::contains(space.passes, "f.instcombine"));
  CHECK_FALSE(std::ranges::contains(select_fake_passes({}, "reg2mem").space.passes, "f.reg2mem"));
}

TEST_CASE("no passes are searched where the pipeline cannot be replaced") {
  const Selection sanitised = select_fake_passes({.compile_flags = {"-Oz", "-fsanitize=address"}});
  CHECK(sanitised.space.passes.empty());
  CHECK(sanitised.omitted.at(0).reason == "the project sets -fsanitize=address");
  CHECK(select_fake_passes({.compiler = {.family = "gcc"}}).space.passes.empty());
  CHECK(select_fake_passes({}, "PASSES").space.passes.empty());
}
