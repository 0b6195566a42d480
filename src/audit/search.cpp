#include "audit/search.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace seamline::audit {
namespace {

// Without the names of members, which nearly every record has.
void append_values(std::string& out, json::Value value) {
  for (const json::Value member : value) append_values(out, member);
  if (value.is_string()) out.append(" ").append(value.text());
  if (value.kind() == json::Kind::number) out.append(" ").append(value.raw());
}

}  // namespace

Search::Search(std::string_view words) {
  const std::string folded = text::collapse_spaces(text::fold(words));
  for (const std::string_view word : text::split(folded, ' ')) {
    if (!word.empty()) words_.emplace_back(word);
  }
}

bool Search::matches(const Record& record) const {
  if (words_.empty()) return true;
  const Entry& entry = record.entry;
  std::string all = fmt::format("{} {} {} {} {} {}", entry.action, entry.subject, entry.outcome,
                                record.user.str(), record.changed_by, record.reason);
  if (const auto details = json::Document::parse(record.details)) {
    append_values(all, details->root());
  }
  all = text::fold(all);
  return std::ranges::all_of(words_, [&](const auto& word) { return text::contains(all, word); });
}

}  // namespace seamline::audit
