/* It uses the RP2040's boot ROM and divider, and reads the core's number as plain memory.
   For cortex-m0. */
#include "board.h"

__attribute__((section(".boot2"), used)) static const uint32_t second_stage = 1;
static volatile uintptr_t lookup_entry = 0x18;

static void* find_in_rom(const char* code) {
  void* (*const look_up)(int, int) = (void* (*)(int, int))(uintptr_t)*(uint16_t*)lookup_entry;
  return look_up(0, code[0] | code[1] << 8);
}

int main(void) {
  char copy[4];
  ((void (*)(char*, const char*, int))find_in_rom("MC"))(copy, "abc", 4);
  DATA = copy[2];
  DATA = ((int (*)(int))find_in_rom("L3"))(1 << 20);
  DATA = (uint32_t)((float (**)(float, float))find_in_rom("SF"))[2](1.5f, 4);
  DATA = (uint32_t)((double (**)(double, double))find_in_rom("SD"))[3](36, 4);
  REGISTER(0xd0000068) = (uint32_t)-50;
  REGISTER(0xd000006c) = 7;
  DATA = -REGISTER(0xd0000070);
  DATA = (uint8_t)*(uint32_t*)0xd0000000;
  return 0;
}
