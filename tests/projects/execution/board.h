/* A fictional chip, with a Cortex-M or a RISC-V core. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t*)(address))
#define STATUS REGISTER(0x40001000)
#define DATA REGISTER(0x40001004)
#define PINS REGISTER(0x40002000)
#define DMA_ADDRESS REGISTER(0x40003000)
#define NOINLINE __attribute__((noinline))

/* Selects the correct code, or with -DFAULT a simulated miscompilation. */
#ifdef FAULT
#define CORRECT_OR_FAULTY(correct, faulty) faulty
#else
#define CORRECT_OR_FAULTY(correct, faulty) correct
#endif

void timer_handler(void);
void device_handler(void);
void system_call_handler(void);

void enable_timer(void);
void enable_device(void);
void enable_fpu(void);
uint32_t cycles(void);

void send(const char* text); /* Through STATUS and DATA. */
void send_number(uint32_t number);
void semihost(uint32_t operation, const void* argument);

void* memcpy(void* to, const void* from, size_t size);
void* memset(void* to, int byte, size_t size);
