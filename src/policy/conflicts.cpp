#include "policy/conflicts.h"

#include "base/text.h"

namespace seamline::policy {

std::vector<Conflict> conflicts_in(const ToolRule& rule) {
  std::vector<Conflict> conflicts;
  const bool first_party = rule.origin && rule.origin->kind() == Origin::Kind::first_party_tool;
  if (!first_party && (rule.trusted || !rule.trusted_fields.empty())) {
    conflicts.push_back({rule.trusted ? "trusted" : "trusted_fields",
                         "only a first-party tool can be trusted; if this one is yours, set "
                         "origin = \"tool:first_party\""});
  }
  if (rule.trusted && !rule.trusted_fields.empty()) {
    conflicts.push_back(
        {"trusted_fields", "contradicts trusted = true, which covers every field; keep one"});
  }
  if (rule.always_ask && rule.always_allow)
    conflicts.push_back({"always_allow", "contradicts always_ask; keep one"});
  return conflicts;
}

bool is_bare_domain(std::string_view text) {
  return text::contains(text, ".") && !text.starts_with('.') &&
         text.find_first_of("/:@* ") == std::string_view::npos;
}

}  // namespace seamline::policy
