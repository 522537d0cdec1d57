#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/files.h"
#include "support/hash.h"

struct sqlite3;

namespace smartest {

// Results by content key, in one SQLite file that tuners may share. It holds nothing that cannot
// be computed again, so a damaged entry is a miss and a damaged file is replaced. Entries are
// encrypted with their keys: a key must depend on every input whose contents the value may reveal,
// and derive from stretch_digest() if one of those may be secret.
class Cache {
 public:
  static constexpr std::int64_t kMaxBytes = std::int64_t{1} << 30;

  struct Usage {
    std::int64_t entries = 0;
    std::int64_t bytes = 0;
  };

  explicit Cache(const fs::path& directory);
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  // A value is a list of fields, which may hold any bytes.
  std::optional<std::vector<std::string>> get(const Digest& key);
  void put(const Digest& key, const Digest& family, const std::vector<std::string>& fields);

  // Removes a family's entries, as when one proved to depend on something outside its key.
  void remove_family(const Digest& family);

  Usage get_usage();
  void trim(std::int64_t max_bytes);  // Removes the least recently used entries.

  const fs::path& get_file() const { return file_; }
  bool was_damaged() const { return was_damaged_; }

 private:
  class Statement;

  void open();
  template <typename Operation>
  auto run_with_recovery(const Operation& operation);

  fs::path file_;
  sqlite3* database_ = nullptr;
  std::int64_t written_bytes_ = 0;
  bool was_damaged_ = false;
};

}  // namespace smartest
