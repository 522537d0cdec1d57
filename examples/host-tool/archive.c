#include "codec.h"

enum { SIGNATURE = 0x535a31 };

uint32_t checksum(const struct buffer* in) {
  uint32_t crc = ~0u;
  for (size_t i = 0; i < in->size; ++i) {
    crc ^= in->data[i];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

void archive_pack(const struct buffer* in, struct buffer* out) {
  struct buffer tokens = {0};
  buffer_put_number(out, SIGNATURE);
  buffer_put_number(out, checksum(in));
  lz_encode(in, &tokens);
  huffman_encode(&tokens, out);
  buffer_free(&tokens);
}

bool archive_unpack(const struct buffer* in, struct buffer* out) {
  struct reader reader = {in, 0, false};
  if (reader_get_number(&reader) != SIGNATURE) return false;
  const size_t expected = reader_get_number(&reader);
  struct buffer tokens = {0};
  const bool decoded = huffman_decode(&reader, &tokens) && lz_decode(&tokens, out);
  buffer_free(&tokens);
  return decoded && checksum(out) == expected;
}
