#include "modbus.h"

static uint16_t crc_of(const struct modbus_frame* frame) {
  uint16_t crc = 0xffff;
  for (size_t i = 0; i < frame->size; ++i) {
    crc ^= frame->bytes[i];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xa001 : 0);
  }
  return crc;
}

static unsigned word_at(const struct modbus_frame* frame, size_t at) {
  return (unsigned)frame->bytes[at] << 8 | frame->bytes[at + 1];
}

void modbus_seal(struct modbus_frame* frame) {
  const uint16_t crc = crc_of(frame);
  frame->bytes[frame->size++] = (uint8_t)crc;
  frame->bytes[frame->size++] = (uint8_t)(crc >> 8);
}

static int read_registers(const struct modbus_server* server, struct modbus_frame* frame) {
  const unsigned first = word_at(frame, 2), count = word_at(frame, 4);
  if (frame->size != 6 || count == 0) return MODBUS_BAD_VALUE;
  if (first + count > server->count) return MODBUS_BAD_ADDRESS;
  frame->bytes[2] = (uint8_t)(2 * count);
  frame->size = 3;
  for (unsigned i = first; i < first + count; ++i) {
    frame->bytes[frame->size++] = (uint8_t)(server->registers[i] >> 8);
    frame->bytes[frame->size++] = (uint8_t)server->registers[i];
  }
  return 0;
}

static int write_registers(const struct modbus_server* server, struct modbus_frame* frame,
                           unsigned count, size_t values_at) {
  const unsigned first = word_at(frame, 2);
  if (count == 0 || frame->size != values_at + 2 * count) return MODBUS_BAD_VALUE;
  if (first + count > server->writable) return MODBUS_BAD_ADDRESS;
  for (unsigned i = 0; i < count; ++i) {
    server->registers[first + i] = (int16_t)word_at(frame, values_at + 2 * i);
  }
  frame->size = 6;
  return 0;
}

static int dispatch(const struct modbus_server* server, struct modbus_frame* frame) {
  switch (frame->bytes[1]) {
    case MODBUS_READ:
      return read_registers(server, frame);
    case MODBUS_WRITE_ONE:
      return write_registers(server, frame, 1, 4);
    case MODBUS_WRITE_MANY:
      return write_registers(server, frame, word_at(frame, 4), 7);
    default:
      return MODBUS_BAD_FUNCTION;
  }
}

void modbus_serve(const struct modbus_server* server, struct modbus_frame* frame) {
  if (frame->size < 4 || frame->bytes[0] != server->unit || crc_of(frame) != 0) {
    frame->size = 0;
    return;
  }
  frame->size -= 2;
  const int exception = dispatch(server, frame);
  if (exception != 0) {
    frame->bytes[1] |= MODBUS_FAILED;
    frame->bytes[2] = (uint8_t)exception;
    frame->size = 3;
  }
  modbus_seal(frame);
}
