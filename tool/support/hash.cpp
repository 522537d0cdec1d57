#include "support/hash.h"

#include <xxhash.h>
#include <format>

namespace smartest {

std::string Digest::hex() const {
  return std::format("{:016x}{:016x}", high, low);
}

Hasher::Hasher() : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  XXH3_128bits_reset(state_.get());
}

Hasher& Hasher::add(std::string_view bytes) {
  add(bytes.size());
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

Hasher& Hasher::add(std::uint64_t number) {
  XXH3_128bits_update(state_.get(), &number, sizeof number);
  return *this;
}

Hasher& Hasher::add(const Digest& digest) {
  return add(digest.high).add(digest.low);
}

Hasher& Hasher::add(const std::vector<std::string>& words) {
  add(words.size());
  for (const std::string& word : words) add(word);
  return *this;
}

Digest Hasher::digest() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return {hash.high64, hash.low64};
}

Digest compute_digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

}  // namespace smartest
