#include "crypto.h"

#include "board.h"
#include "mbedtls/base64.h"
#include "mbedtls/chachapoly.h"
#include "mbedtls/ecdsa.h"
#include "mbedtls/memory_buffer_alloc.h"
#include "mbedtls/sha256.h"

enum { NONCE = 12, TAG = 16, LONGEST = 32 };

static mbedtls_chachapoly_context cipher;
static mbedtls_ecdsa_context vendor;
static mbedtls_sha256_context update;

void crypto_start(void) {
  static uint8_t heap[8192];
  mbedtls_memory_buffer_alloc_init(heap, sizeof heap);
  const struct Board stored = board;
  mbedtls_chachapoly_init(&cipher);
  mbedtls_chachapoly_setkey(&cipher, stored.secret);
  mbedtls_ecdsa_init(&vendor);
  mbedtls_ecp_group_load(&vendor.grp, MBEDTLS_ECP_DP_SECP256R1);
  mbedtls_ecp_point_read_binary(&vendor.grp, &vendor.Q, stored.vendor_key,
                                sizeof stored.vendor_key);
}

size_t seal(const void* message, size_t size, uint8_t* text, size_t capacity) {
  uint8_t sealed[NONCE + TAG + LONGEST];
  for (int i = 0; i < NONCE; ++i) sealed[i] = board.random;
  size_t length = 0;
  const bool failed = size > LONGEST ||
                      mbedtls_chachapoly_encrypt_and_tag(&cipher, size, sealed, NULL, 0, message,
                                                         sealed + NONCE + TAG, sealed + NONCE) ||
                      mbedtls_base64_encode(text, capacity, &length, sealed, NONCE + TAG + size);
  return failed ? 0 : length;
}

void update_begin(void) {
  mbedtls_sha256_init(&update);
  mbedtls_sha256_starts_ret(&update, 0);
}

void update_add(const uint8_t* bytes, size_t size) {
  mbedtls_sha256_update_ret(&update, bytes, size);
  for (size_t i = 0; i < size; ++i) board.update = bytes[i];
}

bool update_is_signed(const uint8_t* signature, size_t size) {
  uint8_t digest[32];
  return mbedtls_sha256_finish_ret(&update, digest) == 0 &&
         mbedtls_ecdsa_read_signature(&vendor, digest, sizeof digest, signature, size) == 0;
}
