#include "build/cache.h"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "build/cache_encryption.h"
#include "build/input_digests.h"
#include "support/error.h"
#include "support/process.h"

namespace smartest {
namespace {

TEST_CASE("the cache returns any fields as they were, also after reopening") {
  const TemporaryDirectory directory;
  CHECK(rc::check([&](const std::vector<std::string>& fields, const std::string& name) {
    Cache(directory.path()).put(compute_digest(name), {}, fields);
    RC_ASSERT(Cache(directory.path()).get(compute_digest(name)).value() == fields);
  }));
}

TEST_CASE("a changed byte is a miss, and a corrupt file is replaced") {
  const TemporaryDirectory directory;
  const fs::path file = directory.path() / "cache.sqlite";
  Cache(directory.path()).put(compute_digest("key"), {}, {"size 1234"});
  std::string bytes = read_file(file);
  bytes.at(bytes.find(derive_storage_id({})) + sizeof(Digest) + 32) ^= 1;  // In the value.
  write_file(file, bytes);
  CHECK(!Cache(directory.path()).get(compute_digest("key")));

  write_file(file, std::string(8192, 'x'));
  Cache cache(directory.path());
  CHECK(cache.was_damaged());
  cache.put(compute_digest("key"), {}, {"again"});
  CHECK(cache.get(compute_digest("key")) == std::vector<std::string>{"again"});
}

TEST_CASE("a newer format is refused and left whole") {
  const TemporaryDirectory directory;
  Cache(directory.path()).put(compute_digest("key"), {}, {"value"});
  std::string bytes = read_file(directory.path() / "cache.sqlite");
  bytes[63] = 3;  // The last byte of SQLite's user_version.
  write_file(directory.path() / "cache.sqlite", bytes);
  CHECK_THROWS_AS(Cache{directory.path()}, Error);
  CHECK(read_file(directory.path() / "cache.sqlite") == bytes);
}

TEST_CASE("the cache file contains no value, key or family") {
  const TemporaryDirectory directory;
  const Digest key = compute_digest("key");
  const Digest family = compute_digest("family");
  Cache(directory.path()).put(key, family, {"example-password"});
  const std::string bytes = read_file(directory.path() / "cache.sqlite");
  CHECK_FALSE(bytes.contains("example-password"));
  for (const Digest& digest : {key, family})
    CHECK_FALSE(bytes.contains(std::string(reinterpret_cast<const char*>(&digest), sizeof digest)));
  CHECK(decrypt_entry(key, encrypt_entry(key, "value")) == "value");
  CHECK_FALSE(decrypt_entry(family, encrypt_entry(key, "value")));
}

TEST_CASE("opening a cache of format 1 erases its plaintext, including that of deleted entries") {
  const TemporaryDirectory directory;
  const std::string script = R"(
import sqlite3
db = sqlite3.connect('cache.sqlite', isolation_level=None)
db.executescript('''
  PRAGMA secure_delete = OFF; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA user_version = 1;
  CREATE TABLE results (key BLOB PRIMARY KEY, family BLOB NOT NULL, used INTEGER NOT NULL,
                        value BLOB NOT NULL);''')
for key in range(20):
    db.execute('INSERT INTO results VALUES (?, 0, 0, ?)', (key, 'example-password' * 1000))
db.execute('DELETE FROM results WHERE key < 10')
)";
  REQUIRE(run({{"python3", "-c", script}, directory.path()}).output == "");
  Cache cache(directory.path());
  CHECK_FALSE(cache.was_damaged());
  cache.put({0, 1}, {}, {"value"});
  CHECK(cache.get({0, 1}) == std::vector<std::string>{"value"});
  for (const fs::path& file : fs::directory_iterator(directory.path()))
    CHECK_FALSE(read_file(file).contains("example-password"));
}

TEST_CASE("trim removes the oldest entries, and remove_family those of one family") {
  const TemporaryDirectory directory;
  Cache cache(directory.path());
  for (std::uint64_t i = 0; i < 10; ++i) cache.put({0, i}, {0, i % 2}, {std::string(1000, 'x')});
  cache.trim(4500);
  CHECK(cache.get_usage().entries == 4);
  CHECK(!cache.get({0, 5}));
  cache.remove_family({0, 1});
  CHECK(cache.get({0, 8}));
  CHECK(!cache.get({0, 9}));
}

TEST_CASE("dependency files are read with their escapes") {
  CHECK(read_dependencies("x: /a\\ b/c.c \\\n /d$$/e\\#.h f:g.h\n") ==
        std::vector<std::string>{"/a b/c.c", "/d$/e#.h", "f:g.h"});
}

}  // namespace
}  // namespace smartest
