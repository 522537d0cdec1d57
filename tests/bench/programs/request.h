// What a driver is asked to do. It is volatile, so that no optimiser can guess it.
#pragma once

static volatile struct {
  int operation;
  const unsigned char* in;
  unsigned in_size;
  unsigned char* out;
  unsigned out_size;
} request;
