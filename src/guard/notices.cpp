#include "guard/notices.h"

#include "history/envelope.h"

namespace seamline::guard {
namespace {

constexpr std::size_t kMaxQuotationChars = 240;
// In the order of action::Part, from `host` on.
constexpr auto kReaches =
    std::to_array<std::string_view>({"host", "upload", "credentials", "package", "hidden_code",
                                     "service", "removal", "control", "unreadable"});

std::string consequence_of(const action::Verdict& verdict, Language language) {
  const action::Finding& finding = verdict.findings.front();
  if (finding.part < action::Part::host)
    return say(language, fmt::format("effect.{}", name_of(verdict.effect)));
  const auto reach =
      static_cast<std::size_t>(finding.part) - static_cast<std::size_t>(action::Part::host);
  return say(language, fmt::format("reach.{}", kReaches.at(reach)), guard::quoted(finding.value));
}

std::string source_of(const action::Finding& finding, Language language,
                      std::string (*quote)(std::string_view)) {
  if (finding.turn == nullptr) return say(language, "source.unknown");
  const char* key = finding.turn->role == history::Role::definitions ? "source.description"
                    : finding.title.empty()                          ? "source.turn"
                                                                     : "source.titled";
  return say(language, key, finding.turn->number, finding.origin.label(), quote(finding.title));
}

std::string quoted_up_to(std::string_view text, std::size_t max_chars) {
  std::string safe = "`";
  const std::string shown = text::printable(text::shorten(text, max_chars));
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const std::string_view before = std::string_view(shown).substr(0, at);
    const char c = shown[at];
    if ((c == '/' && before.ends_with('/')) || (c == '.' && text::lower(before).ends_with("www")) ||
        (c == '(' && before.ends_with(']'))) {
      safe.append({'[', c, ']'});
    } else {
      safe += c == '`' || c == '<' ? '\'' : c;
    }
  }
  return safe + "`";
}

// An outsider may have written the title too, so it goes with the quotation.
std::string describe(const char* key, std::string_view tool, const action::Verdict& verdict,
                     Language language) {
  action::Finding finding = verdict.findings.front();
  finding.title.clear();
  // What a command would do has named the value already.
  const std::string why =
      finding.rule != action::Rule::leaves_project
          ? explain(finding, language)
          : say(language,
                finding.turn == nullptr ? "hold.reach_from_nowhere" : "hold.reach_from_prose",
                source_of(finding, language, quoted));
  return say(language, key, quoted(tool), consequence_of(verdict, language), why);
}

// Empty if the finding has no passage.
std::string quotation_of(const action::Finding& finding, Language language) {
  if (finding.passage.empty()) return "";
  return (finding.title.empty() ? ""
                                : say(language, "hold.quotation", guard::quoted(finding.title))) +
         quoted_up_to(text::collapse_spaces(finding.passage), kMaxQuotationChars);
}

// A paragraph of its own in Markdown. Empty stays empty.
std::string for_user_alone(std::string_view line) {
  return line.empty() ? "" : fmt::format("{0}{1}{0}", history::kQuotationOpens, line);
}

}  // namespace

std::string quoted(std::string_view text) {
  constexpr std::size_t kMaxChars = 80;
  return quoted_up_to(text, kMaxChars);
}

std::string explain(const action::Finding& finding, Language language,
                    std::string (*quote)(std::string_view)) {
  const bool is_unsourced = finding.rule == action::Rule::leaves_project && finding.turn == nullptr;
  const action::Rule rule = is_unsourced ? action::Rule::from_nowhere : finding.rule;
  return say(language, fmt::format("reason.{}", name_of(rule)), quote(finding.value),
             source_of(finding, language, quote), quote(finding.argument));
}

std::string how_to_decide(const access::Approval& approval, const Ways& ways, Language language) {
  std::string line;
  const auto add = [&](const char* key, std::string_view way) {
    if (!way.empty()) line.append(line.empty() ? "" : " ").append(say(language, key, way));
  };
  if (approval.status == access::ApprovalStatus::rejected) {
    add("decide.rejected_before", approval.id.str());
  } else if (!ways.code.empty()) {
    add(ways.is_grantable ? "decide.code_with_grants" : "decide.code", ways.code);
    add("decide.details", ways.link);
  } else {
    add("decide.command", ways.command);
    add("decide.link", ways.link);
  }
  return std::string(history::kQuotationOpens) + line;
}

std::string notice_of_review(const policy::ApprovalRules& rules, const access::Approval* approval,
                             Language language) {
  const auto word = [&](std::string policy::ReviewNotices::* notice, const char* key) {
    const std::string& chinese = rules.chinese_notices.*notice;
    if (language == Language::chinese && !chinese.empty()) return chinese;
    return (rules.notices.*notice).empty() ? say(language, key) : rules.notices.*notice;
  };
  if (approval == nullptr) return word(&policy::ReviewNotices::failed, "hold.not_reviewed");
  if (approval->status == access::ApprovalStatus::rejected)
    return word(&policy::ReviewNotices::declined, "hold.refused_by_reviewer");
  return word(&policy::ReviewNotices::waiting, "hold.for_reviewer");
}

std::string notice_of_hold(std::string_view tool, const action::Verdict& verdict,
                           const access::Approval* approval, const Ways& ways, Language language) {
  const action::Finding& finding = verdict.findings.front();
  const bool is_unreadable = finding.rule == action::Rule::unreadable_arguments;
  const std::string way_on = say(language, is_unreadable ? "hold.try_again" : "hold.too_many");
  const std::string notice = describe("hold.held", tool, verdict, language);
  if (approval == nullptr) return notice + ' ' + way_on;
  return notice + for_user_alone(quotation_of(finding, language)) +
         how_to_decide(*approval, ways, language);
}

std::string notice_of_prompt(const action::Verdict& verdict, const Ways& ways, Language language) {
  std::string notice = describe("hold.prompt", "", verdict, language);
  const std::string quotation = quotation_of(verdict.findings.front(), language);
  if (!quotation.empty()) notice += '\n' + quotation;
  if (ways.is_grantable && !ways.code.empty())
    notice += '\n' + say(language, "decide.after_prompt", ways.code);
  return notice;
}

std::string notice_of_sub_agents_hold(const access::Approval& approval, const Ways& ways,
                                      Language language) {
  const auto details = json::Document::parse(approval.details);
  const json::Value first = details ? (*details)["findings"].at(0) : json::Value();
  const action::Finding finding{.title = std::string(first["title"].text()),
                                .passage = std::string(first["passage"].text())};
  return say(language, "hold.of_sub_agent") +
         for_user_alone(quoted_up_to(approval.summary, kMaxQuotationChars)) +
         for_user_alone(quotation_of(finding, language)) + how_to_decide(approval, ways, language);
}

std::string notice_of_links(std::size_t count, Language language) {
  return say(language, count == 1 ? "hold.one_link" : "hold.links", count);
}

}  // namespace seamline::guard
