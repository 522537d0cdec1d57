// The emulated board has no heater and no bus master, so this file plays both.
#include "board.h"
#include "format.h"
#include "modbus.h"
#include "thermostat.h"

enum { UNIT = 17, OUTSIDE = 120, STEPS = 240 };

static const struct modbus_server server = {UNIT, REGISTERS, TEMPERATURE, thermostat_registers};
static struct modbus_frame frame;
static int failures;

static void expect(bool holds, const char* claim) {
  format(board_put, "%s: %s\n", holds ? "ok" : "FAILED", claim);
  failures += !holds;
}

static void request(uint8_t function, unsigned address, unsigned value, uint8_t noise) {
  const unsigned words[] = {UNIT << 8 | function, address, value};
  frame.size = 0;
  for (int i = 0; i < 3; ++i) {
    frame.bytes[frame.size++] = (uint8_t)(words[i] >> 8);
    frame.bytes[frame.size++] = (uint8_t)words[i];
  }
  modbus_seal(&frame);
  frame.bytes[5] ^= noise;
  modbus_serve(&server, &frame);
  for (size_t i = 0; i < frame.size; ++i) format(board_put, "%02x ", frame.bytes[i]);
}

static void heat_room(void) {
  static int sixteenths = 16 * OUTSIDE;
  for (int step = 0; step < STEPS; ++step) {
    board_wait_for_tick();
    const bool spike = step % 17 == 9;
    const int power = thermostat_step(spike ? 4095 : thermistor_reading(sixteenths / 16));
    sixteenths += power / 5 - (sixteenths - 16 * OUTSIDE) / 40;
    if (step % 60 == 0) {
      format(board_put, "step %3d: %5t C, power %5t%c\n", step, sixteenths / 16, power, '%');
    }
  }
}

static bool settles_at(int set_point) {
  request(MODBUS_WRITE_ONE, SET_POINT, (unsigned)set_point, 0);
  expect(frame.size == 8, "the set point is taken");
  heat_room();
  request(MODBUS_READ, TEMPERATURE, 1, 0);
  const int error = (frame.bytes[3] << 8 | frame.bytes[4]) - set_point;
  return frame.size == 7 && error > -4 && error < 4;
}

int main(void) {
  board_start();
  expect(settles_at(450), "the room warms up");
  expect(settles_at(215), "the room cools down");
  request(MODBUS_WRITE_ONE, POWER, 1, 0);
  expect(frame.bytes[1] & MODBUS_FAILED && frame.bytes[2] == MODBUS_BAD_ADDRESS,
         "the power is read-only");
  request(MODBUS_READ, SET_POINT, 1, 0x10);
  expect(frame.size == 0, "a damaged frame is ignored");
  format(board_put, "self-test %s\n", failures == 0 ? "passed" : "FAILED");
  return failures;
}
