#include "optimize/inline_attribution.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace smartest {
namespace {

const FunctionId kMain{nullptr, "main"}, kSetup{nullptr, "setup"}, kPoll{nullptr, "poll"},
    kDelay{nullptr, "delay"}, kHandler{nullptr, "handler"};
const InlineAttribution kAttribution({{kMain, {kSetup, kPoll}},
                                      {kSetup, {kDelay}},
                                      {kHandler, {kDelay}}});

TEST_CASE("inline parents are found through callers that were inlined") {
  CHECK(kAttribution.find_inline_parents(kDelay, {{kMain, 1}, {kHandler, 1}}) ==
        FunctionSet{kHandler, kMain});
  CHECK(kAttribution.find_inline_parents(kDelay, {{kMain, 1}, {kSetup, 1}}) == FunctionSet{kSetup});
  CHECK(kAttribution.find_inline_parents(kMain, {{kMain, 1}}).empty());
}

TEST_CASE("a function that is no longer inlined is charged to its inline parents") {
  const FunctionSizes base{{kMain, 900}, {kHandler, 200}};
  CHECK(kAttribution.attribute_sizes(base, {{kMain, 500}, {kHandler, 190}, {kSetup, 420}}) ==
        FunctionSizes{{kMain, 920}, {kHandler, 190}});
  CHECK(kAttribution.attribute_sizes(base, {{kMain, 880}, {kHandler, 180}, {kDelay, 30}}) ==
        FunctionSizes{{kMain, 895}, {kHandler, 195}});
}

TEST_CASE("a function that is now inlined keeps its size, and its parent is credited") {
  CHECK(kAttribution.attribute_sizes({{kMain, 500}, {kPoll, 100}}, {{kMain, 590}}) ==
        FunctionSizes{{kMain, 490}, {kPoll, 100}});
}

TEST_CASE("a function without call edges is charged only where it explains a change of size") {
  const FunctionSizes base{{kMain, 900}, {kHandler, 200}};
  const FunctionId unknown{nullptr, "_Z4stepv"};
  CHECK(kAttribution.attribute_sizes(base, {{kMain, 890}, {kHandler, 120}, {unknown, 90}}) ==
        FunctionSizes{{kMain, 890}, {kHandler, 210}});
  CHECK(kAttribution.attribute_sizes(base, {{kMain, 890}, {kHandler, 200}, {unknown, 700}}) ==
        FunctionSizes{{kMain, 890}, {kHandler, 200}});
}

TEST_CASE("moving bytes between a function and its inline parent changes no total") {
  CHECK(rc::check([] {
    const auto generate_sizes = [] {
      FunctionSizes sizes{{kMain, *rc::gen::inRange(1, 1000)}};
      for (const FunctionId& function : {kSetup, kPoll}) {
        if (*rc::gen::arbitrary<bool>()) sizes[function] = *rc::gen::inRange(1, 1000);
      }
      return sizes;
    };
    const auto sum_sizes = [](const FunctionSizes& sizes) {
      std::int64_t bytes = 0;
      for (const auto& [function, size] : sizes) bytes += size;
      return bytes;
    };
    const FunctionSizes base = generate_sizes();
    const FunctionSizes candidate = generate_sizes();
    RC_ASSERT(sum_sizes(kAttribution.attribute_sizes(base, candidate)) == sum_sizes(candidate));
  }));
}

}  // namespace
}  // namespace smartest
