#include "build/cache_encryption.h"

#include <sodium.h>

#include <array>
#include <bit>

#include "support/error.h"

namespace smartest {
namespace {

constexpr std::size_t kNonceSize = crypto_secretbox_NONCEBYTES;
constexpr std::size_t kOverheadSize = kNonceSize + crypto_secretbox_MACBYTES;

using DigestBytes = std::array<unsigned char, sizeof(Digest)>;

// Selects the implementations for this processor.
void initialize_sodium() {
  static const int status = sodium_init();
  if (status < 0) throw Error("cannot initialise libsodium, which encrypts the cache.");
}

const unsigned char* get_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* get_mutable_bytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

std::string derive_subkey(const Digest& key, std::string_view purpose, std::size_t size) {
  initialize_sodium();
  const auto key_bytes = std::bit_cast<DigestBytes>(key);
  std::string subkey(size, '\0');
  crypto_generichash(get_mutable_bytes(subkey), size, get_bytes(purpose), purpose.size(),
                     key_bytes.data(), key_bytes.size());
  return subkey;
}

std::string derive_encryption_key(const Digest& key) {
  return derive_subkey(key, "encryption key", crypto_secretbox_KEYBYTES);
}

}  // namespace

Digest stretch_digest(const Digest& digest) {
  constexpr std::string_view kSalt = "smartest-cache-2";  // Fixed, since machines share a cache.
  static_assert(kSalt.size() == crypto_pwhash_SALTBYTES);
  constexpr std::size_t kMemorySize = 4 << 20;
  initialize_sodium();
  const std::string input = digest.hex();
  DigestBytes output{};
  if (crypto_pwhash(output.data(), output.size(), input.data(), input.size(), get_bytes(kSalt), 1,
                    kMemorySize, crypto_pwhash_ALG_ARGON2ID13) != 0)
    throw Error("cannot allocate {} bytes to derive a cache key. Free some memory.", kMemorySize);
  return std::bit_cast<Digest>(output);
}

std::string derive_storage_id(const Digest& key) {
  return derive_subkey(key, "storage id", sizeof(Digest));
}

std::string encrypt_entry(const Digest& key, std::string_view plaintext) {
  const std::string secret = derive_encryption_key(key);
  std::string ciphertext(plaintext.size() + kOverheadSize, '\0');
  unsigned char* const nonce = get_mutable_bytes(ciphertext);
  randombytes_buf(nonce, kNonceSize);
  crypto_secretbox_easy(nonce + kNonceSize, get_bytes(plaintext), plaintext.size(), nonce,
                        get_bytes(secret));
  return ciphertext;
}

std::optional<std::string> decrypt_entry(const Digest& key, std::string_view ciphertext) {
  if (ciphertext.size() < kOverheadSize) return std::nullopt;
  const std::string secret = derive_encryption_key(key);
  std::string plaintext(ciphertext.size() - kOverheadSize, '\0');
  const unsigned char* const nonce = get_bytes(ciphertext);
  if (crypto_secretbox_open_easy(get_mutable_bytes(plaintext), nonce + kNonceSize,
                                 ciphertext.size() - kNonceSize, nonce, get_bytes(secret)) != 0)
    return std::nullopt;
  return plaintext;
}

}  // namespace smartest
