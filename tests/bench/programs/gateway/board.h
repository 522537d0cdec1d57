// The registers of an imaginary board.
#pragma once

#include <stdint.h>

struct netif;

struct Board {
  uint32_t clock;
  uint32_t random;
  uint32_t sensor;
  uint32_t received;  // The length of the waiting frame; 0 if there is none.
  uint32_t transmit;  // Writing a length sends that much.
  uint32_t fifo;
  uint32_t update;  // Takes the bytes of a new firmware.
  uint32_t reboot;
  uint8_t address[6];
  uint8_t secret[32];
  uint8_t vendor_key[65];
};

#define board (*(volatile struct Board*)0x40000000)

void ethernet_start(struct netif* interface);
void ethernet_poll(struct netif* interface);
