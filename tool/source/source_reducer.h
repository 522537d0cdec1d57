// Reduces preprocessed C to what some of its functions need. It uses libclang's outline and
// the names that each piece of text mentions, so a local variable named like a function only keeps
// too much.
#pragma once

#include <map>
#include <set>

#include "source/features.h"

namespace smartest {

class SourceReducer {
 public:
  using Names = std::set<std::string>;

  // With no outline, nothing is removed.
  SourceReducer(std::string text, std::vector<Declaration> outline);

  // The functions defined here that `roots` can reach, and those that an alias names.
  Names find_reachable_functions(const Names& roots) const;

  bool is_static(const std::string& function) const;

  // Every name in each function's body.
  const std::map<std::string, Names>& get_references() const { return references_; }

  // Without the other functions' bodies, and without the declarations that nothing left needs.
  std::string keep_functions(const Names& functions) const;

 private:
  std::string text_;
  std::vector<Declaration> outline_;
  std::map<std::string, Names> references_;
  Names statics_;
  Names aliased_;
};

}  // namespace smartest
