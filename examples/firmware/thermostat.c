// A median filter against spikes, the thermistor's curve, and a PI controller.
#include "thermostat.h"

enum { SAMPLES = 5, FULL_POWER = 1000, CURVE_STEP = 100, CURVE_POINTS = 9 };

// A 12-bit converter's readings at 0, 10, ... 80 degrees.
static const int16_t curve[CURVE_POINTS] = {3156, 2738, 2278, 1825, 1419, 1081, 815, 613, 462};

int16_t thermostat_registers[REGISTERS] = {[SET_POINT] = 200, [GAIN] = 160, [INTEGRAL_GAIN] = 8};

static int clamp(int value, int least, int most) {
  return value < least ? least : value > most ? most : value;
}

static int median_with(int reading) {
  static int16_t recent[SAMPLES];
  static unsigned taken;
  recent[taken++ % SAMPLES] = (int16_t)reading;
  const int count = taken < SAMPLES ? (int)taken : SAMPLES;
  int sorted[SAMPLES];
  for (int i = 0; i < count; ++i) {
    int place = i;
    for (; place > 0 && sorted[place - 1] > recent[i]; --place) sorted[place] = sorted[place - 1];
    sorted[place] = recent[i];
  }
  return sorted[count / 2];
}

static int temperature_of(int reading) {
  int point = 0;
  while (point < CURVE_POINTS - 2 && reading < curve[point + 1]) ++point;
  const int span = curve[point] - curve[point + 1];
  return point * CURVE_STEP + (curve[point] - reading) * CURVE_STEP / span;
}

int thermistor_reading(int temperature) {
  const int point = clamp(temperature / CURVE_STEP, 0, CURVE_POINTS - 2);
  const int span = curve[point] - curve[point + 1];
  return curve[point] - (temperature - point * CURVE_STEP) * span / CURVE_STEP;
}

int thermostat_step(int reading) {
  static int integral;
  int16_t* const registers = thermostat_registers;
  registers[TEMPERATURE] = (int16_t)temperature_of(median_with(reading));
  const int error = registers[SET_POINT] - registers[TEMPERATURE];
  integral = clamp(integral + error * registers[INTEGRAL_GAIN], 0, 16 * FULL_POWER);
  registers[POWER] = (int16_t)clamp((error * registers[GAIN] + integral) / 16, 0, FULL_POWER);
  return registers[POWER];
}
