#include "config/select.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "config/catalogue.h"
#include "support/error.h"
#include "toolchain/settings.h"

#include "retired.h"

namespace smartest {
namespace {

std::vector<bool> accept_all_values(const std::vector<Value>& values) {
  return std::vector<bool>(values.size(), true);
}

SpaceRequest make_request(const std::string& family, const std::string& flags,
                          const std::string& architecture = "x86-64") {
  return {.compiler = {family, "19.0.0", architecture},
          .language = "c",
          .compile_flags = shell_split(flags),
          .link_flags = shell_split(flags),
          .kind = "executable"};
}

std::vector<std::string> get_offered_values(const SpaceRequest& request,
                                            const FlagProber& prober = accept_all_values) {
  std::vector<std::string> names;
  const SearchSpace space = select_space(request, prober).space;
  for (const Option& option : space.options) {
    for (const Value& value : option.values) names.push_back(value.name());
  }
  return names;
}

bool is_offered(const SpaceRequest& request, const std::string& glob) {
  return std::ranges::any_of(get_offered_values(request),
                             [&](const std::string& name) { return matches_glob(glob, name); });
}

std::string get_omission_reason(const SpaceRequest& request, const std::string& flag) {
  for (const Omission& omission : select_space(request, accept_all_values).omitted) {
    if (omission.flag == flag) return omission.reason;
  }
  return "";
}

}  // namespace

TEST_CASE("what the project set or implied is not reversed") {
  const std::vector<std::vector<std::string>> table = {
      {"gcc", "-ftree-pre", "-fno-tree-pre"},
      {"gcc", "-fno-web", "-fweb"},
      {"gcc", "-fira-region=one", "-fira-region=*"},
      {"gcc", "--param max-hoist-depth=7", "*max-hoist-depth*"},
      {"gcc", "--param=max-hoist-depth=7", "*max-hoist-depth*"},
      {"gcc", "-fno-jump-tables", "*case-values-threshold*"},
      {"gcc", "-fno-tree-vectorize", "-ftree-*-vectorize"},
      {"gcc", "-ffreestanding", "-foptimize-strlen"},
      {"gcc", "-finline-functions", "-fno-inline *"},
      {"gcc", "-D_FORTIFY_SOURCE=2", "*inlin*"},
      {"gcc", "-Wp,-D_FORTIFY_SOURCE=2", "-U_FORTIFY_SOURCE"},
      {"clang", "-D _FORTIFY_SOURCE=3", "*inline-threshold*"},
      {"gcc", "-Winline", "*inline*"},
      {"gcc", "-fno-omit-frame-pointer", "*omit-leaf-frame-pointer"},
      {"gcc", "-fno-sched-pressure", "* -fsched-pressure*"},
      {"gcc", "-Wl,-z,lazy", "-fno-plt"},
      {"gcc", "-Xlinker -z -Xlinker lazy", "-fno-plt"},
      {"gcc", "-Wl,--sort-section,name", "*sort-section*"},
      {"gcc", "-Wl,-O0", "-Wl,-O*"},
      {"clang", "-fno-omit-frame-pointer", "-fomit-frame-pointer"},
      {"clang", "-pg", "-fomit-frame-pointer"},
      {"clang", "-mllvm --inline-threshold=9", "*inline-threshold*"},
      {"clang", "-Wl,-mllvm,-disable-lsr=0", "*disable-lsr"},
      {"clang", "-fno-inline", "*inline*"},
  };
  for (const std::vector<std::string>& row : table) {
    CAPTURE(row[1]);
    SpaceRequest without = make_request(row[0], "-Os");
    SpaceRequest with = make_request(row[0], "-Os " + row[1]);
    without.allow = with.allow = get_option_classes();
    CHECK(is_offered(without, row[2]));
    CHECK_FALSE(is_offered(with, row[2]));
  }
}

TEST_CASE("a flag with a similar name excludes nothing") {
  CHECK(is_offered(make_request("gcc", "-Os -fvisibility-inlines-hidden"), "-fno-inline *"));
}

TEST_CASE("no value contradicts any flag of the catalogue that the project has") {
  CHECK(rc::check([] {
    const std::string family = *rc::gen::element<std::string>("gcc", "clang");
    const std::string project_flags =
        *rc::gen::elementOf(get_offered_values(make_request(family, "-Os")));
    RC_PRE(!project_flags.starts_with("-O"));
    const std::vector<std::string> kept = normalize_flags(split(project_flags, " "));
    for (const std::string& name :
         get_offered_values(make_request(family, "-Os " + project_flags))) {
      for (const std::string& setting : normalize_flags(split(name, " "))) {
        for (const std::string& flag : kept) {
          RC_ASSERT(setting == flag || get_flag_key(setting) != get_flag_key(flag));
        }
      }
    }
  }));
}

TEST_CASE("the level comes first, and keeps what it would cancel") {
  const SearchSpace space = select_space(make_request("gcc", "-O3 -O2"), accept_all_values).space;
  CHECK(space.options[0].name == "level");
  CHECK(space.options[0].values[1].name() == "-Os -U__OPTIMIZE_SIZE__");
  CHECK(space.options[0].values[1].listed_as == "-Os");
  CHECK_FALSE(is_offered(make_request("gcc", "-O3 -O2"), "-O2*"));
  CHECK(is_offered(make_request("gcc", "-Ofast"), "-Os -ffast-math -fno-semantic-interposition *"));
  CHECK_FALSE(is_offered(make_request("gcc", "-Ofast"), "-Os -U*"));
  CHECK_FALSE(is_offered(make_request("gcc", "-Ofast -fno-finite-math-only"), "-O*"));
  CHECK(is_offered(make_request("clang", "-O2 -fno-slp-vectorize"), "-Oz -fno-slp-vectorize *"));
}

TEST_CASE("a higher level assumes no more than the project's did") {
  for (const std::string& flag :
       std::vector<std::string>{"-fno-strict-aliasing", "-fno-strict-overflow", "-ffp-contract=off",
                                "-fno-tree-loop-distribute-patterns"}) {
    CAPTURE(flag);
    CHECK(is_offered(make_request("gcc", "-O1"), "-Os *" + flag + "*"));
    CHECK_FALSE(is_offered(make_request("gcc", "-O1"), flag));
    CHECK_FALSE(is_offered(make_request("gcc", "-O2"), "-O*" + flag + "*"));
  }
  CHECK_FALSE(is_offered(make_request("gcc", "-O1 -fstrict-aliasing"), "*-fno-strict-aliasing*"));
  CHECK_FALSE(is_offered(make_request("gcc", "-O1 -ftrapv"), "*-fno-strict-overflow*"));

  SpaceRequest request = make_request("gcc", "-O1");
  request.forbid = {"-fno-strict-aliasing"};
  CHECK_FALSE(is_offered(request, "-O*"));
}

TEST_CASE("a level whose macro a pragma could redefine is omitted") {
  SpaceRequest request = make_request("gcc", "-Os");
  request.has_optimize_pragma = true;
  CHECK(get_omission_reason(request, "-O2") == "the file has #pragma GCC optimize");
  CHECK(is_offered(request, "-Oz"));
}

TEST_CASE("what the project already uses is not widened") {
  const SpaceRequest request =
      make_request("gcc", "-Os -ffunction-sections -Wl,--gc-sections,--sort-common");
  for (const std::string& glob :
       std::vector<std::string>{"*-fdata-sections*", "*--icf*", "*--sort-section*"}) {
    CHECK_FALSE(is_offered(request, glob));
  }
}

TEST_CASE("calls skip the PLT only where every link already binds at load") {
  CHECK(is_offered(make_request("gcc", "-Os -Wl,-z,relro,-z,now"), "-fno-plt"));
  CHECK(is_offered(make_request("gcc", "-Os -static"), "-fno-plt"));
  CHECK_FALSE(is_offered(make_request("gcc", "-Os -Wl,-z,now -z lazy"), "-fno-plt"));
  SpaceRequest in_two_images = make_request("gcc", "-Os -Wl,-z,now");
  in_two_images.is_linked_elsewhere = true;
  CHECK_FALSE(is_offered(in_two_images, "-fno-plt"));
}

TEST_CASE("a large AVR gets no indirect jump that its start-up code has not prepared for") {
  const auto avr = [](const std::string& flags) {
    return make_request("gcc", "-Os " + flags, "avr");
  };
  CHECK(is_offered(avr("-mmcu=atmega328p -nostartfiles"), "-mcall-prologues"));
  CHECK(is_offered(avr("-mmcu=atmega2560"), "-mcall-prologues"));
  CHECK(get_omission_reason(avr("-mmcu=atmega2560"), "-mcall-prologues") == "");
  CHECK_FALSE(is_offered(avr("-mmcu=atmega2560 -nostartfiles"), "-mcall-prologues"));
  CHECK_FALSE(is_offered(avr("-mmcu=atxmega256a3"), "*case-values-threshold*"));
}

TEST_CASE("-msave-restore is omitted where the library's routines allocate another frame size") {
  const auto offers_save_restore = [](const std::string& family, const std::string& flags) {
    return is_offered(make_request(family, "-Os " + flags, "riscv"), "-msave-restore");
  };
  CHECK(offers_save_restore("clang", "-march=rv32imac -mabi=ilp32"));
  CHECK_FALSE(offers_save_restore("clang", "-march=rv32ec"));
  CHECK_FALSE(offers_save_restore("clang", "-march=rv64e -mabi=lp64e"));
  CHECK_FALSE(offers_save_restore("clang", "-march=rv32imc -mabi=ilp32e"));
  CHECK(offers_save_restore("gcc", "-march=rv32ec -mabi=ilp32e"));
  CHECK_FALSE(offers_save_restore("gcc", "-march=rv32imc -mabi=ilp32e"));
  CHECK(offers_save_restore("gcc", "-march=rv32imc -mpreferred-stack-boundary=4"));
  CHECK_FALSE(offers_save_restore("gcc", "-march=rv32imc -mpreferred-stack-boundary=3"));
  CHECK_FALSE(offers_save_restore("gcc", "-march=rv32imc -ffixed-t1"));
  CHECK(get_omission_reason(make_request("clang", "-Os -march=rv32e", "riscv"), "-msave-restore")
            .contains("stack arguments"));
}

TEST_CASE("Clang's -Oz for RISC-V turns the outliner off, at an LTO link too") {
  SpaceRequest request = make_request("clang", "-Os", "riscv");
  request.compiler.version = "22.1.0";
  request.forbid = {"-mllvm*"};
  CHECK(is_offered(request, "-Oz -mno-outline"));
  request.lto = true;
  const SearchSpace space = select_space(request, accept_all_values).space;
  CHECK(space.options.at(0).values.at(1).link == Arguments{"-mno-outline"});

  request.compile_flags.emplace_back("-mno-outline");
  CHECK_FALSE(is_offered(request, "-Oz*"));
  request.link_flags.emplace_back("-mno-outline");
  CHECK(is_offered(request, "-Oz"));

  request = make_request("clang", "-Os", "riscv");
  request.forbid = {"-mno-outline"};
  CHECK_FALSE(is_offered(request, "-Oz*"));
}

TEST_CASE("by default nothing is added to the link") {
  for (const std::string& architecture :
       std::vector<std::string>{"x86-64", "aarch64", "arm", "riscv", "avr"}) {
    for (const std::string& family : std::vector<std::string>{"gcc", "clang"}) {
      const SpaceRequest request = make_request(family, "-O2", architecture);
      const SearchSpace space = select_space(request, accept_all_values).space;
      for (const Option& option : space.options) {
        for (const Value& value : option.values) CHECK(join(value.link) == "");
      }
    }
  }
}

// A misspelt rule would otherwise be dropped silently.
TEST_CASE("the newest compilers accept every compile flag of the catalogue") {
  for (const std::string& line : std::vector<std::string>{
           "gcc", "arm-none-eabi-gcc -mcpu=cortex-m4", "clang-19", "aarch64-linux-gnu-gcc",
           "clang-19 --target=thumbv7m-none-eabi", "clang-19 --target=aarch64-linux-gnu"}) {
    const Compiler compiler = identify_compiler({shell_split(line)});
    const FlagProber compiles = [&](const std::vector<Value>& values) {
      Command command{shell_split(line + " -Os -x c -S /dev/null -o /dev/null")};
      for (const Value& value : values) {
        if (!is_retired(value, compiler)) command.arguments.append_range(value.compile);
      }
      CHECK(run(command).output == "");
      return std::vector<bool>(values.size(), true);
    };
    select_space({.compiler = compiler,
                  .language = "c",
                  .compile_flags = {"-Os"},
                  .kind = "executable",
                  .allow = get_option_classes(),
                  .for_speed = true},
                 compiles);
  }
}

TEST_CASE("each class is offered only when allowed") {
  const std::vector<std::vector<std::string>> table = {
      {"gc-sections", "*--gc-sections"},    {"no-unwind-tables", "*unwind-tables*"},
      {"fast-math", "-ffast-math"},         {"merge-constants", "-fmerge-all-constants"},
      {"no-hardening", "*stack-protector"}, {"experimental", "-ffixed-*"},
      {"layout", "*--sort-section*"}};
  for (const std::string& family : std::vector<std::string>{"gcc", "clang"}) {
    for (const std::vector<std::string>& row : table) {
      CAPTURE(row[0]);
      SpaceRequest request = make_request(family, "-Os", "arm");
      CHECK_FALSE(is_offered(request, row[1]));
      request.allow = {row[0]};
      CHECK(is_offered(request, row[1]));
    }
  }
}

TEST_CASE("no class changes the ABI, the instruction set or what is assumed") {
  const std::vector<std::string> forbidden_globs = {
      "-fshort-*",       "-fpack-struct*", "-march*",        "-mcpu*",
      "-mabi*",          "-mfloat-abi*",   "-fvisibility*",  "-f*interposition",
      "-fstrict-*",      "-fcall-*",       "-ffinite-loops", "-fno-exceptions",
      "-fwhole-program", "-fno-rtti",      "-f*signed-char", "-f*common"};
  for (const std::string& family : std::vector<std::string>{"gcc", "clang"}) {
    for (const Rule& rule : get_shipped_catalogue(family)) {
      if (!rule.with.empty()) continue;  // These only restore what the project's flags imply.
      for (const Value& value : rule.option.values) {
        for (const std::string& flag : value.compile)
          CHECK_FALSE(matches_any_glob(forbidden_globs, flag));
      }
    }
  }
}

TEST_CASE("omissions have a reason") {
  SpaceRequest request = make_request("clang", "-Os -fjump-tables");
  request.kind = "shared";
  request.allow = {"bind-now"};
  request.forbid = {"-disable-machine-*", "-mllvm -enable-pre*"};
  CHECK(get_omission_reason(request, "-fno-jump-tables") == "the project sets -fjump-tables");
  CHECK(get_omission_reason(request, "-fno-plt") == "only for a target of kind executable");
  CHECK(get_omission_reason(request, "-ffast-math") == "needs ALLOW fast-math");
  CHECK(get_omission_reason(request, "-mllvm -disable-machine-cse") == "FORBID -disable-machine-*");
  CHECK(get_omission_reason(request, "-mllvm -enable-pre=0") == "FORBID -mllvm -enable-pre*");
}

TEST_CASE("a flag that the toolchain rejects is omitted") {
  const std::vector<std::string> names =
      get_offered_values(make_request("gcc", "-Os"), [](const std::vector<Value>& values) {
        std::vector<bool> is_supported;
        is_supported.reserve(values.size());
        for (const Value& value : values)
          is_supported.push_back(!std::ranges::contains(value.compile, "-fweb"));
        return is_supported;
      });
  CHECK_FALSE(std::ranges::contains(names, "-fweb"));
  CHECK(names.size() + 2 == get_offered_values(make_request("gcc", "-Os")).size());
}

TEST_CASE("under LTO the link gets the code generator's options") {
  SpaceRequest request = make_request("clang", "-Os");
  request.lto = true;
  CHECK(std::ranges::contains(get_offered_values(request),
                              "-mllvm -disable-lsr -Wl,-plugin-opt=-disable-lsr"));
}

TEST_CASE("a catalogue is checked as it is read") {
  const auto rules =
      parse_catalogue("smartest-catalogue 1\n[on=arm]\n-f{,no-}x | -y ; gene\n", "t");
  REQUIRE(rules.size() == 1);
  CHECK(rules[0].option.values.size() == 4);
  CHECK(rules[0].option.values[2].name() == "-fno-x");
  CHECK(rules[0].architectures == std::vector<std::string>{"arm"});
  CHECK_THROWS_AS(parse_catalogue("smartest-catalogue 1\n-fx ; unsound:\n", "t"), Error);
  CHECK_THROWS_AS(parse_catalogue("smartest-catalogue 2\n", "t"), Error);
  CHECK_THROWS_AS(parse_catalogue("smartest-catalogue 1\n-fx ; class=odd\n", "t"), Error);
  CHECK_THROWS_AS(parse_catalogue("smartest-catalogue 1\n-fx={1\n", "t"), Error);
}

}  // namespace smartest
