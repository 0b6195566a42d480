#include "guard/codes.h"

#include <algorithm>
#include <set>

#include "base/fields.h"
#include "guard/exchange.h"
#include "guard/held_call.h"

namespace seamline::guard {
namespace {

// Letters and digits take turns, so that no word is a code. Look-alikes are left out.
constexpr std::string_view kCodeLetters = "ACDEFGHJKLMNPQRTUVWXY";
constexpr std::string_view kCodeDigits = "23456789";
constexpr std::size_t kCodeChars = 6;
constexpr std::size_t kWrongCodesAllowed = 3;
constexpr std::string_view kCodeAction = "approval.code";

bool is_shaped_like_code(std::string_view word) {
  for (std::size_t index = 0; index < word.size(); ++index) {
    if (!(index % 2 == 0 ? text::is_letter(word[index]) : text::is_digit(word[index])))
      return false;
  }
  return word.size() == kCodeChars;
}

// Folded, and without the spaces, quotes and stops that come with typing or copying.
std::string bare(std::string_view words) {
  std::string plain = text::fold(words);
  while (plain.ends_with('\n')) plain.pop_back();
  if (plain.ends_with("。")) plain.resize(plain.size() - std::string_view("。").size());
  std::erase_if(plain,
                [](char c) { return text::is_space(c) || text::contains("`'\".,!", {&c, 1}); });
  return plain;
}

// Empty if a model may have written the turn.
std::string typed_in(const history::Turn& turn) {
  constexpr std::size_t kLongestReply = 200;
  if (turn.role != history::Role::user || turn.may_be_compaction) return "";
  const std::string words = turn.own_words();
  return text::trim(words).size() > kLongestReply ? "" : bare(text::trim(words));
}

std::vector<std::string> phrases_for(const std::string& key) {
  std::vector<std::string> phrases;
  for (const Language language : kLanguages) {
    for (const std::string_view phrase : text::split(wordings_in(language).at(key), ','))
      phrases.push_back(bare(phrase));
  }
  return phrases;
}

bool take_start(std::string_view& text, const std::string& key) {
  for (const std::string& phrase : phrases_for(key)) {
    if (!text.starts_with(phrase)) continue;
    text.remove_prefix(phrase.size());
    return true;
  }
  return false;
}

}  // namespace

std::string code_of(Core& core, const ApprovalId& id) {
  const Digest bits = sha256(core.store().keys().lookup_hash(pack("code", id)));
  std::string code;
  for (std::size_t index = 0; index < kCodeChars; ++index) {
    const std::string_view choices = index % 2 == 0 ? kCodeLetters : kCodeDigits;
    code += choices[static_cast<unsigned char>(bits.bytes.at(index)) % choices.size()];
  }
  return code;
}

std::vector<text::Span> find_codes(Core& core, const UserName& user, std::string_view text,
                                   std::optional<access::ApprovalStatus> status) {
  std::vector<text::Span> found;
  for (std::size_t end = kCodeChars; end <= text.size(); ++end) {
    if (!text::is_digit(text[end - 1]) || (end < text.size() && text::is_digit(text[end])))
      continue;
    const text::Span span{end - kCodeChars, end};
    // A hash has such runs too, but between other letters and digits. "approveK7M2Q9" counts.
    if (is_shaped_like_code(span.of(text)) &&
        (span.begin == 0 || !text::is_digit(text[span.begin - 1])))
      found.push_back(span);
  }
  if (found.empty()) return found;
  std::set<std::string> codes;
  core.store().database().read([&](store::Reader& reader) {
    for (const access::Approval& approval : core.approvals().list(
             reader,
             {.user = user, .status = status, .limit = 2 * core.policy().approvals.max_pending})) {
      codes.insert(text::lower(code_of(core, approval.id)));
    }
  });
  std::erase_if(found,
                [&](text::Span span) { return !codes.contains(text::lower(span.of(text))); });
  return found;
}

std::optional<CodeReply> read_code_reply(const history::Turn& turn) {
  constexpr std::size_t kShortest = 4;
  constexpr std::size_t kLongest = 8;
  const std::string typed = typed_in(turn);
  if (std::ranges::none_of(typed, text::is_digit)) return std::nullopt;
  std::string_view rest = typed;
  CodeReply reply{.approves = take_start(rest, "reply.approve")};
  if (!reply.approves && !take_start(rest, "reply.reject")) return std::nullopt;
  for (const auto& [key, extent] :
       {std::pair{"reply.conversation", Extent::conversation}, {"reply.always", Extent::always}}) {
    for (const std::string& phrase : phrases_for(key)) {
      if (!reply.approves || reply.extent != Extent::once || !rest.ends_with(phrase)) continue;
      rest.remove_suffix(phrase.size());
      reply.extent = extent;
    }
  }
  if (rest.size() < kShortest || rest.size() > kLongest ||
      !std::ranges::all_of(rest, text::is_alnum))
    return std::nullopt;
  reply.code = rest;
  return reply;
}

Time codes_void_before(Core& core, store::Reader& reader, const ConversationId& conversation) {
  const auto wrong = core.log().list(reader, {.subject = conversation.str(),
                                              .limit = kWrongCodesAllowed,
                                              .action = std::string(kCodeAction)});
  return wrong.size() < kWrongCodesAllowed ? Time() : wrong.back().entry.at + Time::duration(1);
}

void log_wrong_code(Core& core, store::Transaction& transaction,
                    const ledger::Header& conversation) {
  core.log().append(transaction, {.user = conversation.user,
                                  .action = std::string(kCodeAction),
                                  .subject = conversation.id.str(),
                                  .outcome = "wrong",
                                  .changed_by = "gateway",
                                  .reason = "a wrong code was typed in the chat"});
}

std::string panel_url(const policy::Policy& policy) {
  if (!policy.public_url.empty() || policy.own_port() == 0) return policy.public_url;
  return fmt::format("{}:{}", policy.own_origin, policy.own_port());
}

Ways ways_to_decide(Core& core, const Exchange& exchange, const access::Approval& approval) {
  const policy::Policy& policy = core.policy();
  Ways ways{.is_grantable = approval.kind == access::ApprovalKind::call &&
                            !decode_held_call(approval.payload).grantable.empty()};
  if (exchange.takes_codes && approval.created_at >= exchange.codes_void_before)
    ways.code = code_of(core, approval.id);
  if (policy.public_url.empty()) {
    ways.command =
        fmt::format("seamline approvals approve {}{}{}", approval.id.str(),
                    approval.user.str() == "local" ? "" : " --admin", policy.own_options);
  }
  const std::string panel = panel_url(policy);
  if (!panel.empty()) ways.link = fmt::format("{}/#/approvals/{}", panel, approval.id.str());
  return ways;
}

}  // namespace seamline::guard
