#pragma once

#include "processor.h"

// The only chip with a specific model. Its SDK uses the boot ROM for memcpy and floating point, and
// a peripheral for division, so without these a program would end before `main`.
namespace smartest::emulator::rp2040 {

// Compilers are free to divide more or less often, and to fill the USB buffers in any order.
constexpr Span kDivider{0xd0000060, 0x1c};
constexpr Span kUsbBuffers{0x50100000, 0x1000};
// The SDK reads this without `volatile`, on the RP2350 too.
constexpr Span kCoreNumber{0xd0000000, 4};

// Has the ROM's tables, and a breakpoint for each routine.
Image::Section make_rom();

// Executes the routine whose breakpoint is at `pc`. Returns false if it is not implemented.
bool handle_rom_call(const Processor& processor, Memory& memory, Address pc);

// After a write to the divider.
void update_divider(Memory& memory, Address written);

}  // namespace smartest::emulator::rp2040
