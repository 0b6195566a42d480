#pragma once

#include <string>
#include <string_view>

#include "access/approval.h"
#include "action/verdict.h"
#include "guard/wording.h"

// What people are told, in their language. Anyone's text in it is quoted so that it stays text.
namespace seamline::guard {

// As code in Markdown, cut short, and with no link that a client could follow.
std::string quoted(std::string_view text);

// Why a finding holds a call, as one clause. `quote` is applied to the value.
std::string explain(const action::Finding& finding, Language language,
                    std::string (*quote)(std::string_view) = quoted);

// The ways in which the user can decide one approval. Any may be empty.
struct Ways {
  std::string code;
  bool is_grantable = false;
  std::string link;
  std::string command;
};

// Lines that open with history::kQuotationOpens, and so never reach the model.
std::string how_to_decide(const access::Approval& approval, const Ways& ways, Language language);
// For a call that is a reviewer's to decide: only what became of it, in the owner's words if policy
// has some. Here and below, `approval` is null if none could be asked for.
std::string notice_of_review(const policy::ApprovalRules& rules, const access::Approval* approval,
                             Language language);
std::string notice_of_hold(std::string_view tool, const action::Verdict& verdict,
                           const access::Approval* approval, const Ways& ways, Language language);
// For the client's own prompt, which shows the call itself. The sentence before the first line
// break quotes no untrusted text.
std::string notice_of_prompt(const action::Verdict& verdict, const Ways& ways, Language language);
// For a call whose own notice went to the agent that started the sub-agent.
std::string notice_of_sub_agents_hold(const access::Approval& approval, const Ways& ways,
                                      Language language);
std::string notice_of_links(std::size_t count, Language language);

}  // namespace seamline::guard
