// Decodes a picture, drops its alpha channel and encodes it again.
#include <stdlib.h>

#include "qoi.h"
#include "request.h"

void* malloc(size_t size) {
  unsigned char* block = request.out;
  if (size > request.out_size) return NULL;
  request.out += size;
  request.out_size -= size;
  return block;
}

int main(void) {
  qoi_desc picture;
  const void* pixels = qoi_decode(request.in, request.in_size, &picture, 3);
  picture.channels = 3;
  int size = 0;
  request.in = qoi_encode(pixels, &picture, &size);
  return size;
}
