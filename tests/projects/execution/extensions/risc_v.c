/* Each interpreted instruction beside its definition in C. A build for RV32IMAC has only the
   definitions, so the two builds make the same writes only if the interpreter is correct. */
#include "board.h"

#ifdef __riscv_zcmp
#define CHECK(assembly, definition)                                    \
  {                                                                    \
    register uint32_t first __asm__("a0") = a;                         \
    register uint32_t second __asm__("a1") = b;                        \
    register volatile void* base __asm__("a2") = buffer;               \
    __asm__ volatile(assembly                                          \
                     : "+r"(first), "+r"(second)                       \
                     : "r"(base)                                       \
                     : "memory", "ra", "s1", "s2", "s7", "s11", "t0"); \
    DATA = first;                                                      \
  }
/* Entry 1 is for cm.jt, and entry 32 for cm.jalt. */
__asm__(
    ".pushsection .rodata; .balign 64; jump_table: .word 0, subtract; .skip 120; .word subtract\n"
    ".popsection; subtract: sub a0, a0, a1; ret\n"
    "return_zero: cm.push {ra, s0-s1}, -32; li s1, 0; cm.popretz {ra, s0-s1}, 32");
#else
#define CHECK(assembly, definition) DATA = (definition);
#endif

#define SIGNED(value) ((int32_t)(value))
#define BIT(index) (1U << (index) % 32)
#define ROTATE(value, count) ((value) >> (count) % 32 | (value) << -(count) % 32)

static volatile uint32_t buffer[1];

NOINLINE static uint32_t count_bits(uint32_t value) {
  return value == 0 ? 0 : value % 2 + count_bits(value / 2);
}

NOINLINE static uint32_t count_leading_zeros(uint32_t value) {
  return value == 0 ? 32 : count_leading_zeros(value / 2) - 1;
}

NOINLINE static void check_instructions(uint32_t a, uint32_t b) {
  CHECK("sh1add a0, a0, a1", a * 2 + b)
  CHECK("sh2add a0, a0, a1", a * 4 + b)
  CHECK("sh3add a0, a0, a1", a * 8 + b)
  CHECK("andn a0, a0, a1", a & ~b)
  CHECK("orn a0, a0, a1", a | ~b)
  CHECK("xnor a0, a0, a1", ~(a ^ b))
  CHECK("min a0, a0, a1", SIGNED(a) < SIGNED(b) ? a : b)
  CHECK("max a0, a0, a1", SIGNED(a) > SIGNED(b) ? a : b)
  CHECK("minu a0, a0, a1", a < b ? a : b)
  CHECK("maxu a0, a0, a1", a > b ? a : b)
  CHECK("pack a0, a0, a1", (uint16_t)a + b * 0x10000)
  CHECK("packh a0, a0, a1", (uint8_t)a + (uint8_t)b * 0x100U)
  CHECK("czero.eqz a0, a0, a1", b ? a : 0)
  CHECK("czero.nez a0, a0, a1", b ? 0 : a)
  CHECK("rol a0, a0, a1", ROTATE(a, -b))
  CHECK("ror a0, a0, a1", ROTATE(a, b))
  CHECK("rori a0, a0, 21", ROTATE(a, 21U))
  CHECK("bclr a0, a0, a1; bclri a0, a0, 31", a & ~BIT(b) & ~BIT(31))
  CHECK("bset a0, a0, a1; bseti a0, a0, 9", a | BIT(b) | BIT(9))
  CHECK("binv a0, a0, a1; binvi a0, a0, 3", a ^ BIT(b) ^ BIT(3))
  CHECK("bext a0, a0, a1", (a & BIT(b)) != 0)
  CHECK("bexti a0, a0, 7", (a & BIT(7)) != 0)
  CHECK("clz a0, a0", count_leading_zeros(a))
  CHECK("ctz a0, a0", count_bits(~a & (a - 1)))
  CHECK("cpop a0, a0", count_bits(a))
  CHECK("sext.b a0, a1", (int8_t)b)
  CHECK("sext.h a0, a1", (int16_t)b)
  CHECK("orc.b a0, a0; srli a0, a0, 16", (a >> 24 ? 0xff00 : 0) | (a & 0xff0000 ? 0xff : 0))
  CHECK("rev8 a0, a0", __builtin_bswap32(a))
  CHECK("brev8 a0, a0", __builtin_bswap32(__builtin_bitreverse32(a)))
  CHECK("c.mul a0, a1", a * b)
  CHECK("c.zext.b a0", (uint8_t)a)
  CHECK("c.sext.b a0", (int8_t)a)
  CHECK("c.zext.h a0", (uint16_t)a)
  CHECK("c.sext.h a0", (int16_t)a)
  CHECK("c.not a0", ~a)
  CHECK("sw a0, (a2); c.lbu a0, 1(a2)", (uint8_t)(a >> 8))
  CHECK("sw a0, (a2); c.lhu a0, 2(a2)", a >> 16)
  CHECK("sw a0, (a2); c.lh a0, 2(a2)", SIGNED(a) >> 16)
  CHECK("sw a0, (a2); c.sb a1, 2(a2); lw a0, (a2)", (a & ~0xff0000) | (b & 0xff) << 16)
  CHECK("sw a0, (a2); c.sh a1, 2(a2); lw a0, (a2)", (uint16_t)a | b << 16)
  CHECK("cm.mvsa01 s7, s1; sub a0, s7, s1", a - b)
  CHECK("mv s1, a0; mv s2, a1; cm.mva01s s2, s1; sub a0, a0, a1", b - a)
  CHECK("mv s11, a1; cm.push %{ra, s0-s11%}, -80; lw a0, 76(sp); addi sp, sp, 80", b)
  CHECK("addi sp, sp, -16; sw a1, 4(sp); sw s0, 8(sp); cm.pop %{ra, s0-s1%}, 16; mv a0, ra", b)
  CHECK("mv s1, a1; call return_zero; add a0, a0, s1", b)
  CHECK("la t0, jump_table; csrw jvt, t0; cm.jalt 32", a - b)
  CHECK("la ra, 1f; cm.jt 1; li a0, 0; 1:", a - b)
  *(volatile uint8_t*)&PINS = (uint8_t)(*(volatile uint16_t*)&STATUS + a);
}

int main(void) {
  static const uint32_t operands[] = {0, 1, 37, 0x80, 0x8001ff7f, 0x00c0a3d2, 0xffffffff};
  for (unsigned i = 0; i < 7 * 7; ++i) check_instructions(operands[i / 7], operands[i % 7]);
  return 0;
}
