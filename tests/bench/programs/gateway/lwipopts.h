// IPv4 with DHCP and DNS, and no operating system.
#pragma once

#include "board.h"

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_DHCP 1
#define LWIP_DNS 1
#define LWIP_STATS 0
#define MEM_ALIGNMENT 4
#define MEM_SIZE 16384
#define MEMP_NUM_SYS_TIMEOUT (LWIP_NUM_SYS_TIMEOUT_INTERNAL + 3)
#define SNTP_SERVER_DNS 1
#define SNTP_SET_SYSTEM_TIME(seconds) (board.clock = (seconds))
