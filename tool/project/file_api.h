// The reply of CMake's File API to our query. Private to this directory.
#pragma once

#include <nlohmann/json.hpp>

#include "support/files.h"

namespace smartest {

class FileApiReply {
 public:
  explicit FileApiReply(const fs::path& build_dir);

  bool exists() const { return !answers_.is_null(); }
  nlohmann::json object(const std::string& kind) const;  // Such as "codemodel-v2".
  nlohmann::json follow(const nlohmann::json& reference) const;

 private:
  fs::path directory_;
  nlohmann::json answers_;
};

}  // namespace smartest
