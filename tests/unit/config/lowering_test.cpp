#include "config/lowering.h"

#include <doctest/doctest.h>

namespace smartest {
namespace {

TEST_CASE("a later value replaces that of the same region and option, and the level goes first") {
  const TranslationUnit unit;
  const CodeRegion region = CodeRegion::from_unit(unit);
  const TuningConfig base{{region, "gcse", Arguments{"-fno-gcse"}},
                          {region, "level", Arguments{"-Os"}},
                          assign_function_options({&unit, "parse"}, {"-fno-dce"})};
  const TuningConfig changes{{region, "level", Arguments{"-Oz"}},
                             assign_function_options({&unit, "print"}, {"-fno-dse", "-fivopts"}),
                             assign_kept_symbol("vectors")};
  const FlagOverlay overlay = lower_config(base.merge(changes));
  CHECK(overlay.flags.at(&unit) == Arguments{"-Oz", "-fno-gcse", "-DSMARTEST_FUNCTION_parse=no-dce",
                                             "-DSMARTEST_FUNCTION_print=no-dse,ivopts"});
  CHECK(overlay.link == Arguments{"-Wl,--undefined=vectors"});
}

TEST_CASE("parsing a lowered directive gives the assignment back") {
  const TranslationUnit unit;
  for (const OptionAssignment& expected :
       {assign_function_options({&unit, "parse"}, {"-fno-dce", "-fira-region=all"}),
        assign_inlining({&unit, "wait"}, Inlining::kAlways),
        assign_inlining({&unit, "wait"}, Inlining::kNever),
        assign_pass_sequence(unit, {{"Oz", "f.gvn"}}), assign_kept_symbol("vectors")}) {
    const auto parsed = parse_lowered_flag(expected.get_unit(), lower_assignment(expected).at(0));
    REQUIRE(parsed);
    CHECK(parsed->region == expected.region);
    CHECK(parsed->option == expected.option);
    CHECK((parsed->value == expected.value));
  }
  CHECK(!parse_lowered_flag(&unit, "--param=max-unroll-times=1"));
}

}  // namespace
}  // namespace smartest
