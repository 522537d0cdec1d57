#include "lzf.h"
#include "request.h"

int main(void) {
  return request.operation
             ? lzf_compress(request.in, request.in_size, request.out, request.out_size)
             : lzf_decompress(request.in, request.in_size, request.out, request.out_size);
}
