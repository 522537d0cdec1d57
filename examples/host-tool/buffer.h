#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes that grow at the end. Zero-initialise it.
struct buffer {
  uint8_t* data;
  size_t size;
  size_t capacity;
};

void buffer_put(struct buffer* buffer, uint8_t byte);
void buffer_put_number(struct buffer* buffer, size_t number);  // Seven bits to a byte.
void buffer_free(struct buffer* buffer);

// Reading past the end gives zeros and sets `failed`.
struct reader {
  const struct buffer* source;
  size_t position;
  bool failed;
};

uint8_t reader_get(struct reader* reader);
size_t reader_get_number(struct reader* reader);
