#include "build/input_digests.h"

#include <sys/stat.h>

#include <format>
#include "support/error.h"

namespace smartest {
namespace {

// Empty for a file that is not there.
std::string get_file_stamp(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  return std::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

const InputDigests::File& InputDigests::get_file(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  File& file = entry->second;
  if (is_new) {
    file = {path, {}, get_file_stamp(path)};
    if (!file.stamp.empty()) file.content = compute_digest(read_file(path));
  }
  return file;
}

void InputDigests::require_unchanged(const File& file) {
  if (get_file_stamp(file.path) != file.stamp) {
    throw Error(
        "{} changed while it was being tuned, so nothing was written. Run again; the work "
        "on other files is kept.",
        file.path);
  }
}

std::vector<std::string> read_dependencies(std::string_view text) {
  std::vector<std::string> files{""};
  for (std::size_t i = text.find(':') + 1; i < text.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += text[++i];
    } else if (pair == "\\\n" || text[i] == ' ' || text[i] == '\n') {
      if (!files.back().empty()) files.emplace_back();
    } else {
      files.back() += text[i];
    }
  }
  if (files.back().empty()) files.pop_back();
  return files;
}

}  // namespace smartest
