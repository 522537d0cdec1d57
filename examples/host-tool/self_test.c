#include "self_test.h"

#include <stdio.h>
#include <string.h>

#include "codec.h"

enum pattern { ZEROS, NOISE, SKEWED, WORDS, PATTERNS };

static void generate(enum pattern pattern, size_t size, struct buffer* out) {
  static const char* const words[] = {"flash ", "is ", "always ", "nearly ", "full\n"};
  for (uint32_t state = 1; out->size < size;) {
    state = state * 1664525 + 1013904223;
    if (pattern == WORDS) {
      for (const char* c = words[(state >> 16) % 5]; *c; ++c) buffer_put(out, (uint8_t)*c);
    } else if (pattern == SKEWED) {
      buffer_put(out, (uint8_t)(state >> 24 & state >> 16 & state >> 8));
    } else {
      buffer_put(out, pattern == NOISE ? (uint8_t)(state >> 24) : 0);
    }
  }
}

static const char* round_trip(enum pattern pattern, size_t size) {
  struct buffer plain = {0}, packed = {0}, unpacked = {0};
  const char* problem = NULL;
  generate(pattern, size, &plain);
  archive_pack(&plain, &packed);
  if (!archive_unpack(&packed, &unpacked) || unpacked.size != plain.size ||
      (size > 0 && memcmp(unpacked.data, plain.data, plain.size) != 0)) {
    problem = "the bytes changed";
  } else if (pattern != NOISE && size > 10000 && packed.size >= plain.size) {
    problem = "nothing was saved";
  } else {
    packed.data[5] ^= 1;
    unpacked.size = 0;
    if (archive_unpack(&packed, &unpacked)) problem = "damage went unnoticed";
  }
  buffer_free(&plain);
  buffer_free(&packed);
  buffer_free(&unpacked);
  return problem;
}

bool self_test(void) {
  uint8_t digits[] = "123456789";
  bool passed = checksum(&(struct buffer){digits, 9, 9}) == 0xcbf43926;
  for (enum pattern pattern = ZEROS; pattern < PATTERNS; ++pattern) {
    for (size_t size = 0; size < 100000; size = size * 9 + 1) {
      const char* problem = round_trip(pattern, size);
      if (problem) printf("pattern %d, %zu bytes: %s\n", pattern, size, problem);
      passed = passed && !problem;
    }
  }
  puts(passed ? "self-test passed" : "self-test FAILED");
  return passed;
}
