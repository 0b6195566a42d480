#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "access/approval.h"
#include "action/verdict.h"

// What people are told, in their language. Anyone's text in it is quoted so that it stays text.
namespace seamline::guard {

enum class Language : std::uint8_t { english, chinese };

// That of the latest turn that the user wrote.
Language language_of(std::span<const history::Turn* const> turns);

// As code in Markdown, cut short, and with no link that a client could follow.
std::string quoted(std::string_view text);

// Why a finding holds a call, as one clause. `quote` is applied to the value.
std::string explain(const action::Finding& finding, Language language,
                    std::string (*quote)(std::string_view) = quoted);

// How to decide an approval.
std::string how_to_decide(const access::Approval& approval, std::string_view public_url,
                          Language language);
// `approval` is null if none could be asked for. A quotation is a line of its own that opens with
// history::kQuotationOpens.
std::string notice_of_hold(std::string_view tool, const action::Verdict& verdict,
                           const access::Approval* approval, std::string_view public_url,
                           Language language);
std::string notice_of_links(std::size_t count, Language language);

}  // namespace seamline::guard
