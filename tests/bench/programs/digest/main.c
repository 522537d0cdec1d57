// clang-format off
#include "crypt-port.h"
// clang-format on
#include "alg-hmac-sha1.h"
#include "alg-md4.h"
#include "alg-md5.h"
#include "request.h"

int main(void) {
  if (request.operation == 4) {
    MD4_CTX state;
    MD4_Init(&state);
    MD4_Update(&state, request.in, request.in_size);
    MD4_Final(request.out, &state);
  } else if (request.operation == 5) {
    MD5_CTX state;
    MD5_Init(&state);
    MD5_Update(&state, request.in, request.in_size);
    MD5_Final(request.out, &state);
  } else {
    hmac_sha1_process_data(request.in, request.in_size, request.out, request.out_size, request.out);
  }
  return 0;
}
