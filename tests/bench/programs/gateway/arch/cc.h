// What lwIP asks of a port.
#pragma once

#define LWIP_NOASSERT
#define LWIP_PLATFORM_DIAG(message)
#define LWIP_PLATFORM_ASSERT(message) __builtin_trap()
#define LWIP_RAND() (board.random)
