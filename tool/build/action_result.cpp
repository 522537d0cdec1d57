#include "build/action_result.h"

#include <algorithm>

#include "support/error.h"

namespace smartest {

const Measurement& get_measurement_or_empty(const ActionResult& result) {
  static const Measurement empty;
  return result ? result->measured : empty;
}

ActionResult measure_file(const fs::path& file) {
  try {
    return ActionOutput{measure(file)};
  } catch (const Error& error) {
    return std::unexpected(error.what());
  }
}

ActionOutput sum_objects(const std::vector<Measurement>& objects) {
  Measurement sum;
  std::vector<Digest> fingerprints;
  for (const Measurement& object : objects) {
    sum.sizes.flash += object.sizes.flash;
    sum.sizes.ram += object.sizes.ram;
    sum.bitcode |= object.bitcode;
    sum.symbols.append_range(object.symbols);
    fingerprints.push_back(object.fingerprint);
  }
  std::ranges::sort(fingerprints);
  Hasher hasher;
  for (const Digest& fingerprint : fingerprints) hasher.add(fingerprint);
  sum.fingerprint = hasher.digest();
  return {std::move(sum)};
}

}  // namespace smartest
