// Each stage appends to `out`. A decoder returns false if its input is damaged.
#pragma once

#include "buffer.h"

void lz_encode(const struct buffer* in, struct buffer* out);
bool lz_decode(const struct buffer* in, struct buffer* out);

void huffman_encode(const struct buffer* in, struct buffer* out);
bool huffman_decode(struct reader* in, struct buffer* out);

// Both stages, behind a signature and a checksum.
void archive_pack(const struct buffer* in, struct buffer* out);
bool archive_unpack(const struct buffer* in, struct buffer* out);

uint32_t checksum(const struct buffer* in);  // CRC-32
