#include "guard/memory_notices.h"

#include "base/json.h"
#include "base/time_text.h"
#include "guard/codes.h"
#include "guard/exchange.h"
#include "guard/notices.h"
#include "guard/wording.h"
#include "memory/change.h"

namespace seamline::guard {
namespace {

using chat_memory::Citation;
using chat_memory::News;

std::string link_to(const memory::Entry& entry, std::string_view public_url) {
  return public_url.empty() ? entry.id.str()
                            : fmt::format("{}/#/memories/{}", public_url, entry.id.str());
}

std::string source_of(const memory::Version& version, Language language) {
  const char* key = version.origin.kind() == policy::Origin::Kind::user ? "footnote.by_user"
                    : version.session.empty()                           ? "footnote.by_agent"
                                              : "footnote.from_conversation";
  std::string source =
      say(language, key, format_day(version.changed_at), guard::quoted(version.session));
  if (version.trust == memory::Trust::low) source += say(language, "footnote.low");
  if (version.trust == memory::Trust::tainted) source += say(language, "footnote.tainted");
  return source;
}

std::string quoted_value(json::Value value) {
  return guard::quoted(value.is_string() ? value.text() : value.raw());
}

std::string describe_change(json::Value details, Language language) {
  const json::Value before = details["old_value"];
  const json::Value after = details["new_value"];
  if (!after.has_value()) return say(language, "memory.forget", quoted_value(before));
  if (!before.has_value()) return say(language, "memory.remember", quoted_value(after));
  return say(language, "memory.replace", quoted_value(before), quoted_value(after));
}

std::string footnote_of(std::span<const Citation> citations, bool is_degraded,
                        std::string_view public_url, Language language) {
  std::string footnote =
      say(language, is_degraded ? "footnote.heading_degraded" : "footnote.heading");
  for (const auto& [entry, change_waits] : citations) {
    const memory::Version& version = entry.latest;
    footnote += '\n' + say(language, "footnote.line",
                           guard::quoted(entry.key.empty() ? version.value.bytes : entry.key),
                           version.number,
                           source_of(version, language) +
                               (change_waits ? say(language, "footnote.change_waits") : ""),
                           link_to(entry, public_url));
  }
  return footnote;
}

std::string notice_of_wait(const access::Approval& approval, const Ways& ways, Language language) {
  const auto details = json::Document::parse(approval.details);
  const json::Value root = details ? details->root() : json::Value();
  const bool is_suspicious = root["rule"].text() == name_of(memory::Rule::suspicion);
  return say(language, "memory.waits", describe_change(root, language)) +
         (is_suspicious ? say(language, "memory.suspicious") : "") +
         how_to_decide(approval, ways, language);
}

}  // namespace

std::vector<std::string> notices_of_memory(Core& core, const Exchange& exchange,
                                           const chat_memory::Report& report, bool ends_turn) {
  std::vector<std::string> notices;
  if (report.writes.empty() && report.citations.empty()) return notices;
  const Language language = language_of(exchange.intake.turns);
  const std::string& url = core.policy().public_url;
  for (const chat_memory::Write& write : report.writes) {
    if (!ends_turn && !write.is_from_answer) continue;
    const std::string key = fmt::format(
        "memory.{}", write.source == "too_many_pending" ? write.source : name_of(write.news));
    if (write.entry) {
      notices.push_back(say(language, key, guard::quoted(write.entry->latest.value.bytes),
                            link_to(*write.entry, url)));
    } else if (write.approval) {
      notices.push_back(notice_of_wait(*write.approval,
                                       ways_to_decide(core, exchange, *write.approval), language));
    } else if (write.news == News::needs_personal) {
      notices.push_back(say(language, key));
    } else if (write.news != News::off) {
      notices.push_back(say(language, "memory.unchanged", say(language, key)));
    }
  }
  if (!report.citations.empty())
    notices.push_back(footnote_of(report.citations, !report.degraded.empty(), url, language));
  return notices;
}

}  // namespace seamline::guard
