// Convergent encryption of cache entries. Objects and diagnostics may contain the value of a
// definition, and users upload the cache. Each entry is therefore encrypted with a key derived from
// its content key, and stored under another derived value: only a holder of the same inputs can
// find and read it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/hash.h"

namespace smartest {

// Applies Argon2id, which takes a few milliseconds. A holder of all other inputs can test a guess
// of one value by looking up its key. Stretching the digest that a family of keys derives from
// makes each guess cost about as much as preprocessing a file, rather than one fast hash.
Digest stretch_digest(const Digest& digest);

// The value that identifies `key` in the cache file, and does not reveal it.
std::string derive_storage_id(const Digest& key);

std::string encrypt_entry(const Digest& key, std::string_view plaintext);

// Returns no value if `ciphertext` is damaged or belongs to another key.
std::optional<std::string> decrypt_entry(const Digest& key, std::string_view ciphertext);

}  // namespace smartest
