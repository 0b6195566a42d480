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

std::vector<std::string> codes_of(const Record& record, json::Value details) {
  const std::string& actor = record.changed_by;
  std::vector<std::string> codes{"action:" + record.entry.action,
                                 "outcome:" + record.entry.outcome,
                                 "role:" + actor.substr(0, actor.find(' ')),
                                 "actor:" + actor,
                                 "reason:" + record.reason,
                                 fmt::format("rule:{}", details["findings"].at(0)["rule"].text())};
  for (const std::string_view name : {"rule", "kind", "reason_code"}) {
    codes.push_back(fmt::format("{}:{}", name, details[name].text()));
  }
  if (record.entry.action.starts_with("history.") && details["turn"].has_value()) {
    codes.emplace_back("turn");
  }
  if (text::contains(record.reason, "rvk_")) codes.emplace_back("revocation");
  if (record.entry.action == "approval.decide" && record.entry.outcome == "pending") {
    codes.emplace_back("reopened");
  }
  if (!record.intact) codes.emplace_back("edited");
  if (record.erased) codes.emplace_back("erased");
  return codes;
}

}  // namespace

Search::Search(std::string_view words, Labels labels) : labels_(std::move(labels)) {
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
  const auto parsed = json::Document::parse(record.details);
  const json::Value details = parsed ? parsed->root() : json::Value();
  append_values(all, details);
  if (!labels_.empty()) {
    for (const std::string& code : codes_of(record, details)) {
      if (const auto label = labels_.find(code); label != labels_.end()) all += ' ' + label->second;
    }
  }
  all = text::fold(all);
  return std::ranges::all_of(words_, [&](const auto& word) { return text::contains(all, word); });
}

}  // namespace seamline::audit
