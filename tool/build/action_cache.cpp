// An action may read files that its key does not cover, such as a header that only some flags
// include. The entry under its key then lists only those files, and the result is stored under a
// key that is extended by their contents.
#include "build/action_cache.h"

#include <algorithm>

#include "build/cache_encryption.h"
#include "toolchain/diagnostics.h"

namespace smartest {
namespace {

enum EntryField { kUndeclaredInputs, kOutputContents, kFailureMessage, kFirstMetric };

std::vector<std::string> encode_metrics(const ActionOutput& output) {
  const Measurement& measured = output.measured;
  std::vector<std::string> fields{std::to_string(output.usage.seconds),
                                  std::to_string(output.usage.memory),
                                  std::to_string(output.overflow.bytes),
                                  output.overflow.regions,
                                  std::to_string(measured.sizes.flash),
                                  std::to_string(measured.sizes.ram),
                                  std::to_string(measured.fingerprint.high),
                                  std::to_string(measured.fingerprint.low),
                                  measured.bitcode ? "1" : "",
                                  join(measured.undefined, "\n")};
  for (const SymbolSize& symbol : measured.symbols) {
    fields.insert(fields.end(), {symbol.name, std::to_string(symbol.sizes.flash),
                                 std::to_string(symbol.sizes.ram), symbol.is_function ? "1" : "",
                                 symbol.file, join(symbol.uses, "\n")});
  }
  return fields;
}

ActionOutput decode_metrics(const std::vector<std::string>& fields) {
  std::size_t index = kFirstMetric;
  const auto next = [&]() -> const std::string& { return fields.at(index++); };
  // A braced list is evaluated in order.
  ActionOutput output{.usage = {std::stod(next()), std::stoll(next())},
                      .overflow = {std::stoll(next()), next()}};
  Measurement& measured = output.measured;
  measured.sizes = {std::stoll(next()), std::stoll(next())};
  measured.fingerprint = {std::stoull(next()), std::stoull(next())};
  measured.bitcode = !next().empty();
  measured.undefined = split(next(), "\n");
  while (index < fields.size()) {
    measured.symbols.push_back({next(),
                                {std::stoll(next()), std::stoll(next())},
                                !next().empty(),
                                next(),
                                split(next(), "\n")});
  }
  return output;
}

}  // namespace

Digest ActionCache::extend_key(const Digest& key, const std::string& undeclared_inputs) {
  Hasher hasher;
  hasher.add(key);
  for (const std::string& path : split(undeclared_inputs, "\n"))
    hasher.add(input_digests_.get_file(path).content);
  return stretch_digest(hasher.digest());
}

std::string ActionCache::list_undeclared_inputs(const BuildAction& action) {
  std::string paths;
  if (!fs::exists(action.dependency_file)) return paths;
  for (const std::string& name : read_dependencies(read_file(action.dependency_file))) {
    const InputDigests::File& file = input_digests_.get_file(action.job.directory / name);
    if (std::ranges::binary_search(*action.key->inputs, &file)) continue;
    InputDigests::require_unchanged(file);
    paths += file.path + '\n';
  }
  return paths;
}

std::optional<ActionResult> ActionCache::find_result(const Digest& key,
                                                     const fs::path& output_file) {
  std::optional<std::vector<std::string>> fields = cache_.get(key);
  if (fields && !fields->at(kUndeclaredInputs).empty())
    fields = cache_.get(extend_key(key, fields->at(kUndeclaredInputs)));
  if (!fields) return std::nullopt;
  if (fields->size() == kFirstMetric) return std::unexpected(fields->at(kFailureMessage));
  if (!output_file.empty()) {
    if (fields->at(kOutputContents).empty()) return std::nullopt;
    write_file(output_file, fields->at(kOutputContents));
  }
  return decode_metrics(*fields);
}

void ActionCache::store_result(const BuildAction& action, const ActionResult& result) {
  const ContentKey& key = *action.key;
  for (const InputDigests::File* file : *key.inputs) InputDigests::require_unchanged(*file);
  if (!result && !(action.caches_failure && is_diagnosed_error(result.error()))) return;
  const std::string undeclared_inputs = list_undeclared_inputs(action);
  std::vector<std::string> fields{undeclared_inputs,
                                  result && action.keeps_output ? read_file(action.output) : "",
                                  result.error_or("")};
  if (result) fields.append_range(encode_metrics(*result));
  if (undeclared_inputs.empty()) {
    cache_.put(key.digest, key.family, fields);
  } else {
    cache_.put(key.digest, key.family, {undeclared_inputs});
    cache_.put(extend_key(key.digest, undeclared_inputs), key.family, fields);
  }
}

}  // namespace smartest
