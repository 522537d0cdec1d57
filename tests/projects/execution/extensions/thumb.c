/* Each interpreted instruction of ARMv8.1-M beside its equivalent on ARMv7-M. */
#include "board.h"

#ifdef __ARM_ARCH_8_1M_MAIN__
#define SELECT(extension, equivalent) extension
#else
#define SELECT(extension, equivalent) equivalent
#endif

#define CHECK(extension, equivalent)                                                               \
  {                                                                                                \
    uint32_t result = 0;                                                                           \
    __asm__ volatile(SELECT(extension, equivalent) : "+&r"(result) : "r"(a), "r"(b) : "cc", "lr"); \
    DATA = result;                                                                                 \
  }
#define CHECK_CONDITION(condition)                 \
  CHECK("cmp %1, %2; csel %0, %1, %2, " condition, \
        "cmp %1, %2; mov %0, %2; it " condition "; mov" condition " %0, %1")

NOINLINE static void check_instructions(uint32_t a, uint32_t b) {
  CHECK_CONDITION("eq")
  CHECK_CONDITION("lo")
  CHECK_CONDITION("mi")
  CHECK_CONDITION("vc")
  CHECK_CONDITION("hi")
  CHECK_CONDITION("lt")
  CHECK_CONDITION("gt")
  CHECK("cmp %1, %2; csinc %0, %1, %2, ls", "cmp %1, %2; ite ls; movls %0, %1; addhi %0, %2, #1")
  CHECK("cmp %1, %2; csinv %0, %1, %2, ge", "cmp %1, %2; ite ge; movge %0, %1; mvnlt %0, %2")
  CHECK("cmp %1, %2; csneg %0, %1, %2, le", "cmp %1, %2; ite le; movle %0, %1; rsbgt %0, %2, #0")
  CHECK("cmp %1, %2; cset %0, ne", "cmp %1, %2; it ne; movne %0, #1")
  a %= 64;
  CHECK("wls lr, %1, 2f; 1: add %0, %2; le lr, 1b; 2:", "mul %0, %1, %2")
  a += 1;
  CHECK("dls lr, %1; 1: add %0, %2; le lr, 1b", "mul %0, %1, %2")
  CHECK("1: add %0, #1; cmp %0, %1; beq 2f; le 1b; 2:", "mov %0, %1")
  CHECK("pacbti r12, lr, sp; aut r12, lr, sp; mov %0, %1", "mov %0, %1")
}

int main(void) {
  static const uint32_t operands[] = {0, 1, 37, 0x7fffffff, 0x80000000, 0xffffffff};
  for (unsigned i = 0; i < 6 * 6; ++i) check_instructions(operands[i / 6], operands[i % 6]);
  return 0;
}
