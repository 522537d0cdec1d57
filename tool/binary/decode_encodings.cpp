#include "binary/decode_encodings.h"

#include <algorithm>

namespace smartest {
namespace {

CompressedGroup select_group_if(bool condition, CompressedGroup group) {
  return condition ? group : CompressedGroup::kUnknown;
}

// The encodings of c.fld, c.fsd, c.fldsp and c.fsdsp.
CompressedGroup classify_double_space(std::uint32_t encoding, const RiscVIsa& isa) {
  using enum CompressedGroup;
  const bool has_zcm = isa.has_extension("zcmp") || isa.has_extension("zcmt");
  const bool has_wch = isa.has_extension("xwchc");
  if (isa.has_extension("zcd")) return select_group_if(!has_zcm && !has_wch, kFloat);
  if (has_wch) return select_group_if(!has_zcm, kWchLoadStore);
  if ((encoding & 0xfc03) == 0xa002) return select_group_if(isa.has_extension("zcmt"), kTableJump);
  if (!isa.has_extension("zcmp")) return kUnknown;
  if ((encoding & 0xfc23) == 0xac22) return kMovePair;
  const unsigned register_list = extract_bits(encoding, 7, 4);
  return select_group_if((encoding & 0xf903) == 0xb802 && register_list >= 4, kPushPop);
}

// The encodings of c.flw, c.fsw, c.flwsp and c.fswsp on RV32.
CompressedGroup classify_single_space(const RiscVIsa& isa) {
  using enum CompressedGroup;
  if (isa.has_extension("zcf")) return select_group_if(!isa.has_extension("zclsd"), kFloat);
  return select_group_if(isa.has_extension("zclsd"), kRegisterPair);
}

// Quadrant 1 with funct3 4.
CompressedGroup classify_compressed_arithmetic(std::uint32_t encoding, const RiscVIsa& isa) {
  using enum CompressedGroup;
  const bool is_rv64 = isa.word_size == 8;
  const unsigned funct2 = extract_bits(encoding, 11, 10);
  if (extract_bits(encoding, 12, 12) == 0 || funct2 == 2) return kInteger;
  const unsigned operation = extract_bits(encoding, 6, 2);
  if (funct2 < 2 || operation < 0x10) return select_group_if(is_rv64, kInteger);
  constexpr unsigned kZeroExtendWord = 0x1c, kNot = 0x1d;
  return select_group_if(
      isa.has_extension("zcb") && operation <= kNot && (is_rv64 || operation != kZeroExtendWord),
      kZcb);
}

struct ThumbPattern {
  std::uint32_t mask;
  std::uint32_t bits;
  ThumbGroup group;
};

// The first match applies.
constexpr ThumbPattern kThumbPatterns[] = {
    {0xff040000, 0x47040000, ThumbGroup::kNonSecureBranch},
    {0xffffffff, 0xe97fe97f, ThumbGroup::kSecureGateway},
    {0xfff0f000, 0xe840f000, ThumbGroup::kTestTarget},
    {0xffff0000, 0xe89f0000, ThumbGroup::kClearRegisters},
    {0xffbf0e00, 0xec9f0a00, ThumbGroup::kClearFloatRegisters},
    {0xfff0f001, 0xf040c001, ThumbGroup::kLoop},  // wls
    {0xfff0ffff, 0xf040e001, ThumbGroup::kLoop},  // dls
    {0xffdff001, 0xf00fc001, ThumbGroup::kLoop},  // le
    {0xffc0d001, 0xf000c001, ThumbGroup::kVectorLoop},
    {0xf800d001, 0xf000c001, ThumbGroup::kBranchFuture},
    {0xfff0000f, 0xea50000d, ThumbGroup::kLongShift},  // By a register.
    {0xfff0800f, 0xea50000f, ThumbGroup::kLongShift},  // By a constant.
    {0xfff0c000, 0xea508000, ThumbGroup::kConditionalSelect},
    {0xffffffef, 0xf3af800d, ThumbGroup::kAuthenticationHint},  // pacbti, pac
    {0xffffffff, 0xf3af802d, ThumbGroup::kAuthenticationHint},  // aut
    {0xffffffff, 0xf3af800f, ThumbGroup::kAuthenticationHint},  // bti
    {0xfff0f0f0, 0xfb60f000, ThumbGroup::kAuthentication},      // pacg
    {0xfff00ff0, 0xfb500f00, ThumbGroup::kAuthentication},      // autg
    {0xfff00ff0, 0xfb500f10, ThumbGroup::kAuthenticatedBranch},
    {0xef000000, 0xef000000, ThumbGroup::kVector},
    // The rest goes by the coprocessor number.
    {0xec000e00, 0xec000a00, ThumbGroup::kBase},
    {0xec000e00, 0xec000e00, ThumbGroup::kVector},
    {0xec000f00, 0xec000800, ThumbGroup::kVector},
    {0xec000f00, 0xec000900, ThumbGroup::kHalfPrecision},
    {0xec000000, 0xec000000, ThumbGroup::kCoprocessor},
};

}  // namespace

unsigned get_riscv_length(std::uint32_t encoding) {
  if ((encoding & 3) != 3) return 2;
  if ((encoding & 0x1f) != 0x1f) return 4;
  if ((encoding & 0x3f) == 0x1f) return 6;
  if ((encoding & 0x7f) == 0x3f) return 8;
  const unsigned extra_halfwords = extract_bits(encoding, 14, 12);
  return extra_halfwords == 7 ? 2 : 10 + 2 * extra_halfwords;  // 7 is reserved.
}

CompressedGroup classify_compressed(std::uint32_t encoding, const RiscVIsa& isa) {
  using enum CompressedGroup;
  const bool is_rv64 = isa.word_size == 8;
  const unsigned rd = extract_bits(encoding, 11, 7);
  switch ((encoding & 3) << 4 | extract_bits(encoding, 15, 13)) {  // The quadrant and funct3.
    case 0x00:                                                     // c.unimp, c.addi4spn
      return select_group_if(encoding == 0 || extract_bits(encoding, 12, 5) != 0, kInteger);
    case 0x01:
    case 0x05:
    case 0x21:
    case 0x25:
      return classify_double_space(encoding, isa);
    case 0x03:
    case 0x07:
    case 0x27:
      return is_rv64 ? kInteger : classify_single_space(isa);
    case 0x23:
      return is_rv64 ? select_group_if(rd != 0, kInteger) : classify_single_space(isa);
    case 0x04:
      if (isa.has_extension("xwchc")) {
        return select_group_if(!isa.has_extension("zcb") && extract_bits(encoding, 12, 11) == 0,
                               kWchLoadStore);
      }
      return select_group_if(isa.has_extension("zcb") && extract_bits(encoding, 12, 12) == 0 &&
                                 (encoding & 0x0c40) != 0x0c40,
                             kZcb);
    case 0x11:  // c.jal, c.addiw
      return select_group_if(!is_rv64 || rd != 0, kInteger);
    case 0x13:  // c.lui and c.addi16sp, whose immediate is not 0.
      if ((encoding & 0x107c) != 0) return kInteger;
      return select_group_if(rd % 2 == 1 && rd < 16, kMayBeOperation);
    case 0x14:
      return classify_compressed_arithmetic(encoding, isa);
    case 0x20:  // c.slli
      return select_group_if(is_rv64 || extract_bits(encoding, 12, 12) == 0, kInteger);
    case 0x22:  // c.lwsp
      return select_group_if(rd != 0, kInteger);
    default:
      return select_group_if(encoding != 0x8002, kInteger);  // c.jr zero
  }
}

PushPop decode_push_pop(std::uint32_t encoding, unsigned word_size) {
  static constexpr unsigned kSavedRegisters[] = {1, 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27};
  const unsigned register_list = extract_bits(encoding, 7, 4);
  const unsigned count = register_list == 15 ? 13 : register_list - 3;  // s10 comes with s11.
  return {static_cast<PushPop::Operation>(extract_bits(encoding, 10, 9)),
          std::span(kSavedRegisters).first(count),
          (count * word_size + 15) / 16 * 16 + 16 * extract_bits(encoding, 3, 2)};
}

ThumbGroup classify_thumb(std::uint32_t encoding) {
  const auto* const match = std::ranges::find_if(kThumbPatterns, [&](const ThumbPattern& pattern) {
    return (encoding & pattern.mask) == pattern.bits;
  });
  return match == std::end(kThumbPatterns) ? ThumbGroup::kBase : match->group;
}

std::optional<std::int32_t> get_loop_branch_offset(std::uint32_t encoding) {
  if (extract_bits(encoding, 13, 13) != 0) return std::nullopt;
  const auto distance = static_cast<std::int32_t>(extract_bits(encoding, 10, 1) << 2 |
                                                  extract_bits(encoding, 11, 11) << 1);
  return extract_bits(encoding, 19, 16) == 15 ? 4 - distance : 4 + distance;
}

}  // namespace smartest
