#pragma once

#include <optional>

#include "upkeep/services.h"

namespace seamline::stats {

struct StatsQuery {
  std::optional<UserName> user;        // Without one, everyone's.
  int days = 30;                       // Counting today.
  std::chrono::minutes utc_offset{0};  // Of the place whose days these are.
  // A conversation picks the names of namespaces and tools, so they are text unless policy lists
  // them.
  bool without_text = false;
  bool is_for_user =
      false;  // Counts the alerts that are open for the user, and not for the admins.
};

// What became of conversations' writes and calls, as openapi.json describes it. Takes time linear
// in the audit entries of the period.
json::Object gather_stats(const upkeep::Services& services, const StatsQuery& query);

}  // namespace seamline::stats
