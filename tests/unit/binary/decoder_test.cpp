// Compares the Arm and RISC-V decoders with llvm-objdump: length, control flow, branch target and
// stack adjustment. A decoder may report an instruction as undecoded, but must not misread one.

#include <doctest/doctest.h>

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <utility>

#include "binary/instructions.h"
#include "support/process.h"
#include "support/random.h"

namespace smartest {
namespace {

using Flow = Instruction::Flow;

struct ReferenceInstruction {
  std::uint64_t address = 0;
  std::uint32_t size = 0;
  std::string line;
  std::string encoding;  // In hexadecimal.
  std::string mnemonic;
  std::string operand_text;
  std::vector<std::string> operands;

  bool is_any(std::initializer_list<std::string_view> names) const {
    return std::ranges::contains(names, std::string_view(mnemonic));
  }
  std::int64_t get_last_number() const { return std::stoll(operands.back(), nullptr, 0); }
};

struct Effects {
  Flow flow = Flow::next;
  std::optional<std::uint32_t> target;
  std::int64_t pushed = 0;

  bool operator==(const Effects&) const = default;
};

// An object file whose first section of code is disassembled by both sides.
class AssembledObject {
 public:
  AssembledObject(const std::string& flags, const std::string& source) {
    write_file(directory_.path() / "code.s", source);
    run_tool("clang-22 -c code.s " + flags);
    file_.emplace(directory_.path() / "code.o");
    disassembler_.emplace(*file_);
    const auto text = std::ranges::find(file_->sections, ".text", &ElfFile::Section::name);
    section_ = static_cast<std::uint32_t>(text - file_->sections.begin());
    base_ = text->address;
  }

  std::vector<ReferenceInstruction> disassemble(const std::string& flags) const {
    std::vector<ReferenceInstruction> instructions;
    for (const std::string& line : split(run_tool("llvm-objdump-22 -dz code.o " + flags), "\n")) {
      const std::vector<std::string> columns = split(line, "\t");
      const std::size_t colon = line.find(": ");
      if (columns.size() < 2 || !line.starts_with(' ') || colon == std::string::npos) continue;
      const auto digit_count = std::ranges::count_if(columns[0].substr(colon), isxdigit);
      std::string operands = columns.size() > 2 ? columns[2] : "";
      operands = trim(operands.substr(0, operands.find_first_of("<@")));
      instructions.push_back({std::stoull(line, nullptr, 16),
                              static_cast<std::uint32_t>(digit_count / 2), line,
                              std::string(trim(columns[0].substr(colon + 1))), columns[1], operands,
                              split(operands, ", #[]{}()!")});
    }
    return instructions;
  }

  // With addresses relative to the section, as llvm-objdump prints them.
  std::vector<Instruction> decode(std::uint64_t begin = 0, std::uint64_t end = 1 << 20) const {
    std::vector<Instruction> instructions =
        disassembler_->decode(section_, base_ + begin, base_ + end);
    for (Instruction& instruction : instructions) {
      if (instruction.target) *instruction.target -= base_;
    }
    return instructions;
  }

 private:
  std::string run_tool(const std::string& command) const {
    ProcessResult result = run({shell_split(command), directory_.path()});
    REQUIRE_MESSAGE(result.ok(), command, "\n", result.output.substr(0, 1000));
    return std::move(result.output);
  }

  TemporaryDirectory directory_;
  std::optional<ElfFile> file_;
  std::optional<Disassembler> disassembler_;
  std::uint32_t section_ = 0;
  std::uint64_t base_ = 0;
};

struct DecoderComparison {
  std::size_t decoded_count = 0;
  std::map<std::string, std::string> mismatches;  // An example for each mnemonic.
  std::set<std::string> undecoded;                // The mnemonics of valid instructions.
  std::size_t decoded_invalid_count = 0;

  void check_no_mismatch() const {
    CHECK(join(mismatches | std::views::values | std::ranges::to<std::vector>(), "\n") == "");
  }
};

// `get_effects` returns no value for an encoding whose behaviour the architecture leaves open.
DecoderComparison compare_decoders(
    const AssembledObject& object, const std::string& flags,
    std::optional<Effects> (*get_effects)(const ReferenceInstruction&)) {
  DecoderComparison comparison;
  for (const ReferenceInstruction& reference : object.disassemble(flags)) {
    const Instruction actual = object.decode(reference.address, reference.address + 1).at(0);
    if (reference.mnemonic == "<unknown>") {
      comparison.decoded_invalid_count += actual.is_undecoded ? 0 : 1;
      continue;
    }
    const std::optional<Effects> expected = get_effects(reference);
    if (!expected) continue;
    const Effects effects{actual.flow, actual.target, actual.pushed};
    if (actual.size != reference.size || (!actual.is_undecoded && effects != *expected)) {
      comparison.mismatches[reference.mnemonic] =
          std::format("{}: size {}, flow {}, target {:#x}, pushed {}", reference.line, actual.size,
                      std::to_underlying(actual.flow), effects.target.value_or(0), actual.pushed);
    }
    comparison.decoded_count += actual.is_undecoded ? 0 : 1;
    // Arbitrary arithmetic on the stack pointer is undecoded by design.
    if (actual.is_undecoded && !matches_any_glob({"sp*", "*(sp), *"}, reference.operand_text)) {
      comparison.undecoded.insert(reference.mnemonic);
    }
  }
  return comparison;
}

std::string join_mnemonics(const std::set<std::string>& mnemonics) {
  return join({mnemonics.begin(), mnemonics.end()});
}

std::optional<Effects> get_riscv_effects(const ReferenceInstruction& reference) {
  const std::vector<std::string>& operands = reference.operands;
  const auto branch = [&](Flow flow) {
    return Effects{flow, static_cast<std::uint32_t>(std::stoull(operands.back(), nullptr, 0))};
  };
  if (reference.is_any({"beq", "bne", "blt", "bge", "bltu", "bgeu", "c.beqz", "c.bnez", "c.j"})) {
    return branch(Flow::jump);
  }
  if (reference.is_any({"jal", "c.jal"})) {
    return branch(operands[0] == "zero" ? Flow::jump : Flow::call);
  }
  if (reference.is_any({"c.jalr", "cm.jalt"}) ||
      (reference.is_any({"jalr"}) && operands[0] != "zero")) {
    return Effects{Flow::call};
  }
  if (reference.is_any({"jalr", "c.jr", "cm.jt"})) {
    return Effects{operands.back() == "ra" ? Flow::leave : Flow::jump};
  }
  if (reference.is_any({"sret", "mret", "mnret", "dret"})) return Effects{Flow::leave};
  if (reference.is_any({"cm.popret", "cm.popretz"})) {
    return Effects{.flow = Flow::leave, .pushed = -reference.get_last_number()};
  }
  if (reference.is_any({"cm.push", "cm.pop"}) ||
      (reference.is_any({"c.addi", "c.addi16sp"}) && operands[0] == "sp") ||
      (reference.is_any({"addi"}) && reference.operand_text.starts_with("sp, sp,"))) {
    return Effects{.pushed = -reference.get_last_number()};
  }
  if (reference.is_any({"andi"}) && reference.operand_text.starts_with("sp, sp, -")) {
    return Effects{.pushed = std::max<std::int64_t>(-reference.get_last_number() - 16, 0)};
  }
  // No effect matches these, so they must be reported as undecoded.
  const bool is_custom_branch_or_push =
      matches_any_glob({"qc.*b[eglnq][eqt]*", "qc.e.j*", "qc.c.m[in]*", "qc.cm.*", "cv.b??imm",
                        "nds.b[ben]*", "th.ip*", "th.[ls]*i[ab]"},
                       reference.mnemonic);
  const bool keeps_stack =
      reference.mnemonic.starts_with("th.") && operands.size() > 1 && operands[1] != "sp";
  return Effects{is_custom_branch_or_push && !keeps_stack ? Flow::trap : Flow::next};
}

DecoderComparison compare_riscv(const std::string& isa, const std::string& source) {
  const AssembledObject object(
      std::format("--target=riscv{} -menable-experimental-extensions -march={}", isa.substr(2, 2),
                  isa),
      source);
  return compare_decoders(object, "-M no-aliases", get_riscv_effects);
}

TEST_CASE("every compressed RISC-V encoding agrees with llvm-objdump") {
  std::string source;
  for (unsigned encoding = 0; encoding < 0x10000; ++encoding) {
    if (encoding % 4 != 3) source += std::format(".insn 2, {}\n", encoding);
  }
  for (const char* isa : {"rv32imafdc", "rv64imafd_zca_zcb_zcmp_zcmt_zcmop_zba_zbb",
                          "rv32im_zce_zbb_zclsd_zcmop", "rv32imac_xwchc"}) {
    CAPTURE(std::string(isa));
    const DecoderComparison comparison = compare_riscv(isa, source);
    comparison.check_no_mismatch();
    CHECK(comparison.decoded_count > 34'000);
    CHECK(join_mnemonics(comparison.undecoded) == "");
  }
  // Nothing is read as floating point or as Zcmp unless the ISA string names it.
  const DecoderComparison vendor = compare_riscv("rv32im_zca_xqci_xqccmp", source);
  vendor.check_no_mismatch();
  CHECK(vendor.undecoded.contains("qc.cm.push"));
  CHECK(vendor.undecoded.contains("qc.c.mienter"));
  CHECK(vendor.decoded_invalid_count < 50);  // Hints, such as c.mop.
}

TEST_CASE("a sample of longer RISC-V encodings agrees with llvm-objdump") {
  Random random(1);
  std::string source;
  for (unsigned i = 0; i < 12'000; ++i) {
    std::uint32_t word = static_cast<std::uint32_t>(random.next()) | 3;
    if (i % 2 == 0)
      word &= static_cast<std::uint32_t>(random.next()) | 0x01ffffff;  // Small funct7.
    if (i % 4 == 0) word = (word & ~0xf8f80U) | 0x10100;               // sp, sp
    if ((word & 0x3f) == 0x1f) {
      source += std::format(".insn 6, {}\n", random.next() >> 48 << 32 | word);
    } else if ((word & 0x1f) != 0x1f && (word & 0x5f) != 0x17) {  // lui and auipc begin pairs.
      source += std::format(".insn 4, {}\n", word);
    }
  }
  for (const char* isa :
       {"rv32gcv_zba_zbb_zbc_zbs_zbkb_zbkx_zk_zicond_zicbom_zicboz_zicbop_zimop_zfh_zfa_zacas_"
        "zabha_"
        "zilsd_zvkng",
        "rv64gcv_zba_zbb_zbs_zfh", "rv32im_zfinx_zdinx_zhinx",
        "rv32imafd_xtheadba_xtheadbb_xtheadbs_xtheadcondmov_xtheadmac_xtheadmemidx_xtheadmempair_"
        "xtheadfmemidx"}) {
    CAPTURE(std::string(isa));
    const DecoderComparison comparison = compare_riscv(isa, source);
    comparison.check_no_mismatch();
    CHECK(comparison.decoded_count > 2000);
    CHECK(join_mnemonics(comparison.undecoded) == "");
  }
  for (const auto& [isa, branch] : {std::pair("rv32im_zca_xqci", "qc.beqi"),
                                    std::pair("rv32im_xcvalu_xcvbi_xcvmac_xcvmem", "cv.bneimm"),
                                    std::pair("rv32im_xandesperf", "nds.bbc")}) {
    const DecoderComparison comparison = compare_riscv(isa, source);
    comparison.check_no_mismatch();
    CHECK_MESSAGE(comparison.undecoded.contains(branch), join_mnemonics(comparison.undecoded));
  }
}

TEST_CASE("RISC-V frames are folded from Zba, Zbs and the vector length") {
  const AssembledObject object("--target=riscv32 -march=rv32imv_zba_zbs_zvl256b", R"(
      li t0, -500; sh3add sp, t0, sp
      bseti t0, zero, 11; sub sp, sp, t0
      csrr a0, vlenb; slli a0, a0, 1; sub sp, sp, a0
      andi sp, sp, -64)");
  std::vector<std::int64_t> adjustments;
  for (const Instruction& instruction : object.decode()) {
    if (instruction.pushed != 0) adjustments.push_back(instruction.pushed);
  }
  CHECK(adjustments == std::vector<std::int64_t>{4000, 2048, 64, 48});
}

TEST_CASE("Zfinx arithmetic needs no FPU") {
  const std::string source = ".insn 4, 0x10b57553";  // fmul.s
  const auto uses_fpu = [&](const std::string& isa) {
    return AssembledObject("--target=riscv32 -march=" + isa, source).decode().at(0).uses_fpu;
  };
  CHECK(uses_fpu("rv32if"));
  CHECK_FALSE(uses_fpu("rv32i_zfinx"));
}

std::int64_t get_register_list_size(const ReferenceInstruction& reference) {
  const std::string& text = reference.operand_text;
  const std::vector<std::string> registers = split(text.substr(text.find('{')), "{}, ");
  return std::ssize(registers) * (text.contains("{d") ? 8 : 4);
}

std::optional<Effects> get_thumb_effects(const ReferenceInstruction& original) {
  ReferenceInstruction reference = original;
  reference.mnemonic = reference.mnemonic.substr(0, reference.mnemonic.find('.'));
  const std::string& name = reference.mnemonic;
  const std::string& text = reference.operand_text;
  const std::vector<std::string>& operands = reference.operands;
  if (reference.is_any({"udf", "trap", "__brkdiv0"})) return Effects{Flow::trap};
  if (operands.empty()) return Effects{};
  if (text.starts_with("lr, pc") || text.ends_with("lr, pc}") || matches_glob("*{*sp*", text))
    return std::nullopt;
  const bool is_conditional_branch =
      name.size() == 3 && name[0] == 'b' && operands.size() == 1 && text.starts_with("0x");
  if (reference.is_any({"b", "bl", "cbz", "cbnz", "le", "letp", "wls", "wlstp"}) ||
      is_conditional_branch) {
    return Effects{name == "bl" ? Flow::call : Flow::jump,
                   static_cast<std::uint32_t>(std::stoull(operands.back(), nullptr, 0))};
  }
  if (reference.is_any({"blx", "blxns"})) return Effects{Flow::call};
  if (reference.is_any({"bx", "bxns", "bxaut"})) {
    return Effects{operands[0] == "lr" ? Flow::leave : Flow::jump};
  }
  if (reference.is_any({"tbb", "tbh"})) return Effects{Flow::jump_table};

  Effects effects;
  const bool has_list = text.ends_with('}');
  if (has_list && (name.ends_with("push") || name.ends_with("pop") || text.starts_with("sp!"))) {
    const bool decrements = name.ends_with("push") || name.contains("db");
    const std::int64_t size = get_register_list_size(reference);
    // llvm-objdump truncates a list that passes the last floating-point register.
    const bool is_float = name.starts_with('v') || name.starts_with('f');
    if (is_float && !reference.encoding.ends_with(std::format("{:02x}", size / 4)))
      return std::nullopt;
    effects.pushed = decrements ? size : -size;
  } else if ((text.contains("[sp, #") && text.ends_with('!')) || text.contains("[sp], #") ||
             (reference.is_any({"add", "adds", "addw"}) &&
              matches_any_glob({"sp, #*", "sp, sp, #*"}, text))) {
    effects.pushed = -std::int64_t{static_cast<std::int32_t>(reference.get_last_number())};
  } else if (reference.is_any({"sub", "subs", "subw"}) &&
             matches_any_glob({"sp, #*", "sp, sp, #*"}, text)) {
    effects.pushed = static_cast<std::int32_t>(reference.get_last_number());
  }
  if (has_list && operands.back() == "pc") {
    if (!name.starts_with("ldm") && name != "pop") return std::nullopt;
    effects.flow = Flow::leave;
  } else if (operands[0] == "pc") {
    if (name != "ldr" && !(reference.size == 2 && reference.is_any({"mov", "add"})))
      return std::nullopt;
    const bool returns = name == "ldr" ? operands[1] == "sp" : operands[1] == "lr";
    effects.flow = returns ? Flow::leave : Flow::jump_table;
  }
  return effects;
}

const std::string kThumbFlags =
    "--target=thumbv8.1m.main-none-eabi -mcpu=cortex-m85 -mfloat-abi=hard";

TEST_CASE("every 16-bit Thumb encoding agrees with llvm-objdump") {
  std::string source;
  for (unsigned encoding = 0; encoding < 0xe800; ++encoding) {
    source += std::format(".inst.n {}\n", encoding);
    if (encoding >> 8 == 0xbf) source += "nop; nop; nop; nop\n";  // The block of an IT.
  }
  const DecoderComparison comparison = compare_decoders(AssembledObject(kThumbFlags, source),
                                                        "--mcpu=cortex-m85", get_thumb_effects);
  comparison.check_no_mismatch();
  CHECK(comparison.decoded_count > 58'000);
  CHECK(join_mnemonics(comparison.undecoded) == "");
}

TEST_CASE("a sample of 32-bit Thumb encodings agrees with llvm-objdump") {
  // The bits that are fixed, and their values: everything, then the extensions and the stack.
  constexpr std::pair<std::uint32_t, std::uint32_t> kSpaces[] = {
      {0xf8000000, 0xe8000000}, {0xf0000000, 0xf0000000}, {0xe00f0000, 0xe00d0000},
      {0xff80d001, 0xf000c001}, {0xffcfd001, 0xf00fc001}, {0xfff00000, 0xea500000},
      {0xfff0f03f, 0xe840f000}, {0xffff2000, 0xe89f0000}, {0xffc000e0, 0xfb400000},
      {0xfff00fe0, 0xfb500f00}, {0xee0f0800, 0xec0d0800}, {0xec000000, 0xec000000},
      {0xfa0f8f00, 0xf00d0d00}, {0xffffffc0, 0xf3af8000}, {0xffbf0e00, 0xec9f0a00}};
  Random random(1);
  std::string source = "sg\n";
  for (const auto& [mask, bits] : kSpaces) {
    for (unsigned i = 0; i < (mask >> 16 < 0xff00 ? 4000 : 500); ++i) {
      const std::uint32_t encoding = (static_cast<std::uint32_t>(random.next()) & ~mask) | bits;
      // llvm-objdump skips one halfword of an invalid encoding, so each gets a symbol to resume at.
      if (encoding >= 0xe8000000)
        source += std::format("s{:x}_{}: .inst.w {}\n", bits, i, encoding);
    }
  }
  const AssembledObject object(kThumbFlags, source);
  for (const char* flags : {"--mcpu=cortex-m85", "--mcpu=cortex-m85 --mattr=+cdecp0,+cdecp1"}) {
    const DecoderComparison comparison = compare_decoders(object, flags, get_thumb_effects);
    comparison.check_no_mismatch();
    CHECK(comparison.decoded_count > 10'000);
    for (const std::string& mnemonic : comparison.undecoded) {
      // Branch futures, and what may be a coprocessor's or an interleaving writeback to sp.
      CHECK_MESSAGE(
          matches_any_glob({"bf*", "vcx*", "ldc*", "stc*", "vld[24]*", "vst[24]*"}, mnemonic),
          mnemonic);
    }
  }
}

TEST_CASE("an extension's instruction occupies its slot of an IT block") {
  const std::vector<Instruction> instructions =
      AssembledObject(kThumbFlags, "itt eq; lslleq r0, r1, #3; bxnseq lr; pop {r4, pc}").decode();
  CHECK(instructions.at(2).conditional);
  CHECK_FALSE(instructions.at(3).conditional);
  CHECK(instructions.at(3).pushed == -8);
}

TEST_CASE("MVE arithmetic is classified for the fusion check") {
  using enum Instruction::Arithmetic;
  const AssembledObject object(kThumbFlags, R"(
      vfma.f32 q0, q1, q2; vfma.f16 q0, q1, r2; vfms.f32 q0, q1, q2; vmul.f32 q0, q1, q2
      vmul.f32 q0, q1, r2; vmul.i32 q0, q1, r2; vadd.f32 q0, q1, q2; vstrw.32 q0, [r0])");
  const std::vector expected = {fused_add, fused_add, fused_subtract, multiply,
                                multiply,  none,      other,          other};
  CHECK(std::ranges::equal(object.decode(), expected, {}, &Instruction::arithmetic));
}

}  // namespace
}  // namespace smartest
