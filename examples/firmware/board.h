#pragma once

#include <stdbool.h>
#include <stdint.h>

void board_start(void);
void board_put(char c);
void board_wait_for_tick(void);
_Noreturn void board_exit(bool success);  // Ends the emulator or the debugger's session.
