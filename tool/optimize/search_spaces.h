#pragma once

#include <memory>
#include <set>

#include "build/executor.h"
#include "config/select.h"
#include "config/tuning_config.h"
#include "optimize/search_settings.h"

namespace smartest {

// Flags that validation rejected for a unit, or for the link if the unit is null.
using RejectedFlags = std::set<std::pair<const TranslationUnit*, Arguments>>;

// The options that may be tried on each tuned unit. Units with equal flags share one space.
class SearchSpaces {
 public:
  struct Variant {
    bool lto = false;
    bool passes = false;
    std::vector<std::string> extra_classes;  // In addition to ALLOW.
  };

  // Flags that are added to `rejected` later are omitted from then on.
  SearchSpaces(const TuningTarget& target, const SearchSettings& settings, Executor& executor,
               const RejectedFlags& rejected, const Variant& variant);

  // The options that the unit's own search may set.
  std::shared_ptr<const SearchSpace> get_unit_space(const TranslationUnit& unit) const;

  // Those and the image-wide options, rejected or not.
  const SearchSpace& get_full_space(const TranslationUnit& unit) const {
    return group_by_unit_.at(&unit)->selection.space;
  }

  // The union of all units' options, for searches that give every unit the same flags.
  const SearchSpace& get_shared_space() const { return shared_space_; }

  // A candidate of a subset of the shared space, assigned to each unit that may take its values.
  TuningConfig assign_shared(const SearchSpace& space, const Candidate& candidate) const;

  std::vector<Omission> collect_omissions() const;

 private:
  struct Group {
    Selection selection;
    std::set<std::string> value_names;
    std::shared_ptr<const SearchSpace> unit_space;
  };

  const Group& add_group(Selection selection);

  const TuningTarget& target_;
  const RejectedFlags& rejected_;
  std::deque<Group> groups_;
  UnitMap<const Group*> group_by_unit_;
  SearchSpace shared_space_;
};

}  // namespace smartest
