#include "request.h"
#include "zutil.h"

voidpf zcalloc(voidpf opaque, unsigned items, unsigned size) {
  static unsigned long long arena[6000];
  static unsigned used;
  const unsigned start = used;
  used += (items * size + 7) / 8;
  return used <= 6000 ? arena + start : Z_NULL;
}

void zcfree(voidpf opaque, voidpf block) {}

int main(void) {
  static z_stream stream;
  stream.next_in = (Bytef*)request.in;
  stream.avail_in = request.in_size;
  stream.next_out = request.out;
  stream.avail_out = request.out_size;
  int status = inflateInit(&stream);
  while (status == Z_OK) status = inflate(&stream, request.operation);
  inflateEnd(&stream);
  return status;
}
