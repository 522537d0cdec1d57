#include "buffer.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_put(struct buffer* buffer, uint8_t byte) {
  if (buffer->size == buffer->capacity) {
    buffer->capacity = buffer->capacity * 2 + 256;
    buffer->data = realloc(buffer->data, buffer->capacity);
    if (!buffer->data) {
      perror("squeeze");
      exit(EXIT_FAILURE);
    }
  }
  buffer->data[buffer->size++] = byte;
}

void buffer_put_number(struct buffer* buffer, size_t number) {
  for (; number >= 0x80; number >>= 7) buffer_put(buffer, (uint8_t)(number | 0x80));
  buffer_put(buffer, (uint8_t)number);
}

void buffer_free(struct buffer* buffer) {
  free(buffer->data);
  *buffer = (struct buffer){0};
}

uint8_t reader_get(struct reader* reader) {
  if (reader->position < reader->source->size) return reader->source->data[reader->position++];
  reader->failed = true;
  return 0;
}

size_t reader_get_number(struct reader* reader) {
  size_t number = 0;
  for (unsigned shift = 0; shift < 8 * sizeof number; shift += 7) {
    const uint8_t byte = reader_get(reader);
    number |= (size_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return number;
  }
  reader->failed = true;
  return 0;
}
