// Canonical Huffman codes: only each byte's code length is stored, in four bits.
#include "codec.h"

enum { SYMBOLS = 256, NODES = 2 * SYMBOLS, LONGEST_CODE = 15 };

static int lightest_root(const size_t weight[], const int parent[], int nodes) {
  int lightest = -1;
  for (int node = 0; node < nodes; ++node) {
    if (weight[node] == 0 || parent[node] != 0) continue;
    if (lightest < 0 || weight[node] < weight[lightest]) lightest = node;
  }
  return lightest;
}

// Returns the longest length.
static int build_tree(size_t weight[NODES], uint8_t length[SYMBOLS]) {
  int parent[NODES] = {0};
  for (int node = SYMBOLS;; ++node) {
    const int first = lightest_root(weight, parent, node);
    if (first < 0) break;
    parent[first] = node;
    const int second = lightest_root(weight, parent, node);
    if (second < 0) {
      if (first >= SYMBOLS) parent[first] = 0;  // A lone symbol still needs one bit.
      break;
    }
    parent[second] = node;
    weight[node] = weight[first] + weight[second];
  }
  int longest = 0;
  for (int symbol = 0; symbol < SYMBOLS; ++symbol) {
    length[symbol] = 0;
    for (int node = symbol; parent[node] != 0; node = parent[node]) ++length[symbol];
    if (length[symbol] > longest) longest = length[symbol];
  }
  return longest;
}

static void choose_lengths(const struct buffer* in, uint8_t length[SYMBOLS]) {
  size_t weight[NODES] = {0};
  for (size_t i = 0; i < in->size; ++i) ++weight[in->data[i]];
  while (build_tree(weight, length) > LONGEST_CODE) {
    for (int symbol = 0; symbol < SYMBOLS; ++symbol) weight[symbol] -= weight[symbol] / 2;
  }
}

// Lists the symbols in the order of their codes, and counts those of each length.
static int order_symbols(const uint8_t length[SYMBOLS], uint8_t order[SYMBOLS], int count[]) {
  int used = 0;
  for (int bits = 1; bits <= LONGEST_CODE; ++bits) {
    count[bits] = 0;
    for (int symbol = 0; symbol < SYMBOLS; ++symbol) {
      if (length[symbol] != bits) continue;
      order[used++] = (uint8_t)symbol;
      ++count[bits];
    }
  }
  return used;
}

void huffman_encode(const struct buffer* in, struct buffer* out) {
  uint8_t length[SYMBOLS], order[SYMBOLS];
  int count[LONGEST_CODE + 1];
  choose_lengths(in, length);
  const int used = order_symbols(length, order, count);
  uint32_t code[SYMBOLS], next = 0;
  for (int rank = 0; rank < used; ++rank) {
    const int spare_bits = LONGEST_CODE - length[order[rank]];
    code[order[rank]] = next >> spare_bits;
    next += 1u << spare_bits;
  }

  buffer_put_number(out, in->size);
  for (int i = 0; i < SYMBOLS; i += 2) buffer_put(out, (uint8_t)(length[i] << 4 | length[i + 1]));
  uint32_t pending = 0;
  int bits = 0;
  for (size_t i = 0; i < in->size; ++i) {
    pending = pending << length[in->data[i]] | code[in->data[i]];
    for (bits += length[in->data[i]]; bits >= 8; bits -= 8) {
      buffer_put(out, (uint8_t)(pending >> (bits - 8)));
    }
  }
  if (bits > 0) buffer_put(out, (uint8_t)(pending << (8 - bits)));
}

bool huffman_decode(struct reader* in, struct buffer* out) {
  uint8_t length[SYMBOLS], order[SYMBOLS];
  int count[LONGEST_CODE + 1];
  size_t remaining = reader_get_number(in);
  for (int i = 0; i < SYMBOLS; i += 2) {
    const uint8_t pair = reader_get(in);
    length[i] = pair >> 4;
    length[i + 1] = pair & 15;
  }
  order_symbols(length, order, count);

  int byte = 0, unread = 0;
  for (; remaining > 0 && !in->failed; --remaining) {
    int rank = 0, offset = 0, bits = 0;
    do {
      if (bits > 0) {
        rank += count[bits];
        offset -= count[bits];
      }
      if (++bits > LONGEST_CODE) return false;
      if (unread == 0) {
        byte = reader_get(in);
        unread = 8;
      }
      offset = offset * 2 + (byte >> --unread & 1);
    } while (offset >= count[bits]);
    buffer_put(out, order[rank + offset]);
  }
  return !in->failed;
}
