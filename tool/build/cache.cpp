// The file uses SQLite's rollback journal. A write-ahead log needs memory that all its users share,
// which machines that share a network directory do not have. Nothing is synced to disk: a killed
// process loses nothing that way, and a file that a power failure has damaged is replaced.
#include "build/cache.h"

#include <sqlite3.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <format>

#include "build/cache_encryption.h"
#include "support/error.h"
#include "support/process.h"

namespace smartest {
namespace {

// Format 1 stored its entries unencrypted.
constexpr int kCacheFormat = 2;

struct Damaged {};
struct Removed {};  // By the user, or by another tuner that found it damaged.

std::string encode_entry(const Digest& key, const std::vector<std::string>& fields) {
  std::string plaintext;
  for (const std::string& field : fields)
    (plaintext += std::to_string(field.size()) + ':') += field;
  return encrypt_entry(key, plaintext);
}

// SQLite does not detect a changed byte inside a value, but decryption does.
std::optional<std::vector<std::string>> decode_entry(const Digest& key, std::string_view value) {
  const std::optional<std::string> plaintext = decrypt_entry(key, value);
  if (!plaintext) return std::nullopt;
  std::vector<std::string> fields;
  for (std::string_view rest = *plaintext; !rest.empty();) {
    const std::size_t colon = rest.find(':');
    const std::size_t length = std::stoul(std::string(rest.substr(0, colon)));
    fields.emplace_back(rest.substr(colon + 1, length));
    rest.remove_prefix(colon + 1 + length);
  }
  return fields;
}

int wait_for_other_tuner(void* /*unused*/, int attempts) {
  sqlite3_sleep(10);
  return attempts < 6000 ? 1 : 0;
}

// Earlier releases wrote format 1 with a write-ahead log. Exclusive locking reads one without
// shared memory. If another tuner has the file open this fails, and is left to the next run.
void merge_write_ahead_log(const fs::path& file) {
  sqlite3* database = nullptr;
  sqlite3_open_v2(file.c_str(), &database, SQLITE_OPEN_READWRITE, nullptr);
  const auto stop_if_newer = [](void*, int, char** format, char**) {
    return std::strtol(format[0], nullptr, 10) > kCacheFormat ? 1 : 0;
  };
  if (sqlite3_exec(database, "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr) ==
          SQLITE_OK &&
      sqlite3_exec(database, "PRAGMA user_version", stop_if_newer, nullptr, nullptr) == SQLITE_OK) {
    sqlite3_exec(database, "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
  }
  sqlite3_close_v2(database);
}

}  // namespace

class Cache::Statement {
 public:
  template <typename... Values>
  Statement(const Cache& cache, const char* sql, const Values&... values) : cache_(cache) {
    sqlite3_stmt* prepared = nullptr;
    const int code = sqlite3_prepare_v2(cache.database_, sql, -1, &prepared, nullptr);
    statement_.reset(prepared);
    check_status(code);
    [[maybe_unused]] int position = 0;
    (bind(++position, values), ...);
  }

  bool fetch_row() { return check_status(sqlite3_step(statement_.get())) == SQLITE_ROW; }
  void finish() {
    while (fetch_row()) {
    }
  }
  std::int64_t get_integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
  }
  std::string_view get_blob(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }

 private:
  void bind(int position, std::int64_t number) {
    sqlite3_bind_int64(statement_.get(), position, number);
  }
  void bind(int position, const std::string& bytes) {
    check_status(sqlite3_bind_blob64(statement_.get(), position, bytes.data(), bytes.size(),
                                     SQLITE_TRANSIENT));
  }

  int check_status(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
    // Our statements are fixed, so a plain error means that the schema is not the expected one.
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) throw Damaged{};
    if (sqlite3_extended_errcode(cache_.database_) == SQLITE_READONLY_DBMOVED) throw Removed{};
    throw Error(
        "cannot use the cache {}: {}. Free some disk space, or point SMARTEST_CACHE_DIR at "
        "a writable directory.",
        cache_.file_.string(), sqlite3_errstr(code));
  }

  const Cache& cache_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

template <typename Operation>
auto Cache::run_with_recovery(const Operation& operation) {
  std::error_code ignored;
  try {
    return operation();
  } catch (const Damaged&) {
    was_damaged_ = true;
    for (const char* suffix : {"", "-journal", "-wal", "-shm"})
      fs::remove(file_.string() + suffix, ignored);
  } catch (const Removed&) {
    fs::create_directories(file_.parent_path(), ignored);
  }
  sqlite3_close_v2(std::exchange(database_, nullptr));
  try {
    open();
    return operation();
  } catch (const Damaged&) {
    throw Error("the cache {} is damaged and cannot be replaced. Delete it.", file_.string());
  } catch (const Removed&) {
    throw Error(
        "another program keeps removing the cache {}. Stop it, or point SMARTEST_CACHE_DIR at "
        "another directory.",
        file_.string());
  }
}

Cache::Cache(const fs::path& directory) : file_(directory / "cache.sqlite") {
  std::error_code ignored;
  fs::create_directories(directory, ignored);
  const FileLock lock(directory / "cache.lock");  // One tuner at a time converts or replaces it.
  lock.acquire();
  merge_write_ahead_log(file_);
  run_with_recovery([&] {
    if (database_ == nullptr) open();
  });
}

Cache::~Cache() {
  sqlite3_close_v2(database_);
}

void Cache::open() {
  if (sqlite3_open(file_.c_str(), &database_) != SQLITE_OK) {
    throw Error("cannot open the cache {}. Point SMARTEST_CACHE_DIR at a writable directory.",
                file_.string());
  }
  sqlite3_busy_handler(database_, wait_for_other_tuner, nullptr);
  std::int64_t format = 0;
  for (Statement version(*this, "PRAGMA user_version"); version.fetch_row();)
    format = version.get_integer(0);
  if (format > kCacheFormat) {
    throw Error(
        "the cache {} is from a newer Smartest. Upgrade, or point SMARTEST_CACHE_DIR at "
        "another directory.",
        file_.string());
  }
  Statement(*this, "PRAGMA synchronous = OFF").finish();
  if (format == kCacheFormat) return;
  // VACUUM also removes the free pages that hold previously deleted entries of format 1. The format
  // number is written last, so an interrupted migration is repeated.
  for (const char* sql :
       {"PRAGMA auto_vacuum = INCREMENTAL", "DROP TABLE IF EXISTS results", "VACUUM",
        "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, "
        "family BLOB NOT NULL, used INTEGER NOT NULL, value BLOB NOT NULL)"}) {
    Statement(*this, sql).finish();
  }
  Statement(*this, std::format("PRAGMA user_version = {}", kCacheFormat).c_str()).finish();
}

std::optional<std::vector<std::string>> Cache::get(const Digest& key) {
  return run_with_recovery([&]() -> std::optional<std::vector<std::string>> {
    Statement row(*this, "SELECT used, value FROM results WHERE key = ?", derive_storage_id(key));
    if (!row.fetch_row()) return std::nullopt;
    const std::int64_t used = row.get_integer(0);
    std::optional<std::vector<std::string>> fields = decode_entry(key, row.get_blob(1));
    row.finish();
    const std::int64_t now = std::time(nullptr);
    if (now - used > 3600) {
      Statement(*this, "UPDATE results SET used = ? WHERE key = ?", now, derive_storage_id(key))
          .finish();
    }
    return fields;
  });
}

void Cache::put(const Digest& key, const Digest& family, const std::vector<std::string>& fields) {
  const std::string value = encode_entry(key, fields);
  run_with_recovery([&] {
    Statement(*this, "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", derive_storage_id(key),
              derive_storage_id(family), std::int64_t{std::time(nullptr)}, value)
        .finish();
  });
  const bool first = written_bytes_ == 0;
  written_bytes_ += std::ssize(value);
  if (first || written_bytes_ > kMaxBytes / 16) {
    written_bytes_ = 1;
    std::error_code ignored;
    if (fs::file_size(file_, ignored) > kMaxBytes * 15 / 16) trim(kMaxBytes * 3 / 4);
  }
}

void Cache::remove_family(const Digest& family) {
  run_with_recovery([&] {
    Statement(*this, "DELETE FROM results WHERE family = ?", derive_storage_id(family)).finish();
  });
}

Cache::Usage Cache::get_usage() {
  return run_with_recovery([&] {
    Statement row(*this, "SELECT count(*), total(length(value) + 64) FROM results");
    row.fetch_row();
    return Usage{row.get_integer(0), row.get_integer(1)};
  });
}

void Cache::trim(std::int64_t max_bytes) {
  run_with_recovery([&] {
    Statement(
        *this,
        "DELETE FROM results WHERE rowid IN (SELECT id FROM (SELECT rowid AS id, "
        "sum(length(value) + 64) OVER (ORDER BY used DESC, rowid DESC) AS newer FROM results) "
        "WHERE newer > ?)",
        max_bytes)
        .finish();
    Statement(*this, "PRAGMA incremental_vacuum").finish();
  });
}

}  // namespace smartest
