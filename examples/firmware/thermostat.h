#pragma once

#include <stdint.h>

// Temperatures are in tenths of a degree, power in thousandths, gains in sixteenths.
enum { SET_POINT, GAIN, INTEGRAL_GAIN, TEMPERATURE, POWER, REGISTERS };
extern int16_t thermostat_registers[REGISTERS];

// Takes a reading of the thermistor and returns the heater's power.
int thermostat_step(int reading);

// What the thermistor reads at a temperature.
int thermistor_reading(int temperature);
