// Replaces repeats with references. The stream alternates a run of literals and a match.
#include "codec.h"

enum { SHORTEST = 4, LONGEST = 1024, WINDOW = 1 << 15, HASH_BITS = 13, MOST_PROBES = 32 };

// Chains of earlier positions that start with the same bytes. Positions count from one.
struct chains {
  size_t newest[1 << HASH_BITS];
  size_t older[WINDOW];
};

struct match {
  size_t length;
  size_t distance;
};

static uint32_t hash_at(const uint8_t* bytes) {
  uint32_t hash = 0;
  for (int i = 0; i < SHORTEST; ++i) hash = (hash + bytes[i]) * 2654435761u;
  return hash >> (32 - HASH_BITS);
}

static void remember(struct chains* chains, const struct buffer* in, size_t at) {
  if (at + SHORTEST > in->size) return;
  size_t* newest = &chains->newest[hash_at(in->data + at)];
  chains->older[at % WINDOW] = *newest;
  *newest = at + 1;
}

static struct match longest_match(const struct chains* chains, const struct buffer* in, size_t at) {
  struct match best = {0, 0};
  if (at + SHORTEST > in->size) return best;
  size_t link = chains->newest[hash_at(in->data + at)];
  for (int probe = 0; probe < MOST_PROBES && link != 0 && at - link + 1 < WINDOW; ++probe) {
    const size_t from = link - 1;
    size_t length = 0;
    while (length < LONGEST && at + length < in->size &&
           in->data[from + length] == in->data[at + length]) {
      ++length;
    }
    if (length > best.length) best = (struct match){length, at - from};
    link = chains->older[from % WINDOW];
  }
  return best;
}

static void put_literals(const struct buffer* in, size_t from, size_t to, struct buffer* out) {
  buffer_put_number(out, to - from);
  while (from < to) buffer_put(out, in->data[from++]);
}

void lz_encode(const struct buffer* in, struct buffer* out) {
  struct chains chains = {{0}, {0}};
  size_t written = 0;
  for (size_t at = 0; at < in->size; ++at) {
    const struct match match = at < written ? (struct match){0, 0} : longest_match(&chains, in, at);
    if (match.length >= SHORTEST) {
      put_literals(in, written, at, out);
      buffer_put_number(out, match.length - SHORTEST);
      buffer_put_number(out, match.distance);
      written = at + match.length;
    }
    remember(&chains, in, at);
  }
  put_literals(in, written, in->size, out);
}

bool lz_decode(const struct buffer* in, struct buffer* out) {
  struct reader reader = {in, 0, false};
  for (;;) {
    for (size_t count = reader_get_number(&reader); count > 0 && !reader.failed; --count) {
      buffer_put(out, reader_get(&reader));
    }
    if (reader.failed || reader.position == in->size) return !reader.failed;
    size_t length = reader_get_number(&reader) + SHORTEST;
    const size_t distance = reader_get_number(&reader);
    if (length > LONGEST || distance == 0 || distance > out->size) return false;
    while (length-- > 0) buffer_put(out, out->data[out->size - distance]);
  }
}
