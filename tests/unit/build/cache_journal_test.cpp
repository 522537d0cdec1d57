#include <doctest/doctest.h>

#include <thread>

#include "build/cache.h"
#include "support/process.h"

namespace smartest {
namespace {

bool uses_write_ahead_log(const fs::path& directory) {
  constexpr std::size_t kWriteVersion = 18;  // In SQLite's header.
  return read_file(directory / "cache.sqlite").at(kWriteVersion) == 2;
}

TEST_CASE("the cache needs no shared memory, so it can be in a network directory") {
  const TemporaryDirectory directory;
  Cache cache(directory.path());
  cache.put({0, 1}, {}, {"value"});
  CHECK_FALSE(uses_write_ahead_log(directory.path()));
  CHECK_FALSE(fs::exists(directory.path() / "cache.sqlite-shm"));
}

TEST_CASE("a cache with a write-ahead log keeps all its entries, those still in the log too") {
  const TemporaryDirectory directory;
  Cache(directory.path()).put({0, 1}, {}, {"first"});
  // As an earlier release would leave it if killed: the entry exists only in the log.
  const std::string script =
      "import os, sqlite3\n"
      "db = sqlite3.connect('cache.sqlite', isolation_level=None)\n"
      "row = db.execute('SELECT * FROM results').fetchone()\n"
      "db.execute('DELETE FROM results')\n"
      "db.execute('PRAGMA journal_mode = WAL').fetchall()\n"
      "db.execute('INSERT INTO results VALUES (?, ?, ?, ?)', row)\n"
      "os._exit(0)\n";
  REQUIRE(run({{"python3", "-c", script}, directory.path()}).output == "");
  REQUIRE(fs::file_size(directory.path() / "cache.sqlite-wal") > 0);

  Cache cache(directory.path());
  CHECK(cache.get({0, 1}) == std::vector<std::string>{"first"});
  CHECK_FALSE(cache.was_damaged());
  CHECK_FALSE(uses_write_ahead_log(directory.path()));
}

TEST_CASE("a cache that is deleted while in use is created again") {
  const TemporaryDirectory directory;
  Cache cache(directory.path() / "cache");
  cache.put({0, 1}, {}, {"old"});
  fs::remove_all(directory.path() / "cache");
  cache.put({0, 2}, {}, {"new"});
  CHECK(Cache(directory.path() / "cache").get({0, 2}) == std::vector<std::string>{"new"});
}

TEST_CASE("two tuners write at once and lose nothing") {
  constexpr std::uint64_t kEntries = 300;
  const TemporaryDirectory directory;
  const auto fill = [&](std::uint64_t writer) {
    Cache cache(directory.path());
    for (std::uint64_t i = 0; i < kEntries; ++i) cache.put({writer, i}, {}, {"value"});
  };
  std::jthread other(fill, 1);
  fill(2);
  other.join();
  CHECK(Cache(directory.path()).get_usage().entries == 2 * kEntries);
}

}  // namespace
}  // namespace smartest
