#include <doctest/doctest.h>

#include "search/model.h"
#include "support/error.h"

namespace smartest {

TEST_CASE("a model comes back from its file") {
  const TemporaryDirectory directory;
  Model model;
  model.effects["-mllvm -x=1"].fill(0.25F);
  model.files.push_back({"pkg", "a b.c", {1, 2.5}, 900, {{{"-mllvm -x=1", "-fy"}, 0.05}}});
  model.files.push_back({"pkg", "unparsed.c"});
  save_model(model, directory.path() / "m");
  write_file(directory.path() / "m", replace_all(read_file(directory.path() / "m"), "\n", "\r\n"));

  const Model loaded = load_model(directory.path() / "m");
  CHECK(loaded.effects == model.effects);
  REQUIRE(loaded.files.size() == 2);
  CHECK(loaded.files[0].name == "a b.c");
  CHECK(loaded.files[0].features == model.files[0].features);
  CHECK(loaded.files[0].solutions.at(0).values == model.files[0].solutions[0].values);
  CHECK(loaded.files[1].features.empty());
}

TEST_CASE("a damaged, foreign or newer model is refused") {
  const TemporaryDirectory directory;
  for (const std::string& text : std::vector<std::string>{
           "", "{}", "smartest-model\t2\n", "smartest-model\t1\nvalue\t-fx\t1 2\n",
           "smartest-model\t1\nfile\tp\tn\t1\t-\t0.1 7\n",
           "smartest-model\t1\nfile\tp\tn\tnan\t-\n"}) {
    write_file(directory.path() / "m", text);
    CHECK_THROWS_AS(load_model(directory.path() / "m"), Error);
  }
}

}  // namespace smartest
