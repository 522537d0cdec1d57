#pragma once

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t*)(address))
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Ordinary code, so that there is something to tune. Returns 0 if it computed the right thing. */
int run_workload(void);

/* Flash cannot be read while it is being erased. Here the MPU makes any such access a fault. */
ALWAYS_INLINE void set_flash_busy(uint32_t busy) {
  REGISTER(0xe000ed9c) = 0x10;       /* Region 0 starts at address 0, */
  REGISTER(0xe000eda0) = 0x10000023; /* spans 256 KiB and allows nothing. */
  REGISTER(0xe000ed94) = (busy << 2) | busy;
  __asm__ volatile("dsb\n\tisb" ::: "memory");
}
