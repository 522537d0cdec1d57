#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "support/text.h"

struct XXH3_state_s;

namespace smartest {

struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  std::string hex() const;
  auto operator<=>(const Digest&) const = default;
};

// Hashes a sequence of fields. Lengths are hashed too, so "ab", "c" differs from "a", "bc".
class Hasher {
 public:
  Hasher();

  Hasher& add(std::string_view bytes);
  Hasher& add(std::uint64_t number);
  Hasher& add(const Digest& digest);
  Hasher& add(const std::vector<std::string>& words);
  Digest digest() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

Digest compute_digest(std::string_view bytes);

}  // namespace smartest
