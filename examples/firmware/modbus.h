// A Modbus RTU server for holding registers.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MODBUS_READ = 3, MODBUS_WRITE_ONE = 6, MODBUS_WRITE_MANY = 16, MODBUS_FAILED = 0x80 };
enum { MODBUS_BAD_FUNCTION = 1, MODBUS_BAD_ADDRESS, MODBUS_BAD_VALUE };

struct modbus_frame {
  uint8_t bytes[256];
  size_t size;
};

struct modbus_server {
  uint8_t unit;
  uint16_t count;     // At most 125.
  uint16_t writable;  // So many, from the first.
  int16_t* registers;
};

void modbus_seal(struct modbus_frame* frame);  // Appends the checksum.

// Turns a request into its reply. A frame that gets no reply is left empty.
void modbus_serve(const struct modbus_server* server, struct modbus_frame* frame);
