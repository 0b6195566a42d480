#include "guard/notices.h"

#include <algorithm>
#include <ranges>

#include "guard/wording.h"

namespace seamline::guard {
namespace {

// In the order of action::Rule. {0} is the value, {1} its source, and {2} the argument.
constexpr auto kReasons = std::to_array<Wording>({
    {"its arguments are not one clear JSON object", "它的参数不是一个明确的 JSON 对象"},
    {"{0} touches Seamline's own commands or data", "{0} 涉及 Seamline 自身的命令或数据"},
    {"policy asks before each use of this tool", "按照策略，每次使用这个工具都要先确认"},
    {"policy doesn't allow {0} for {2}", "策略不允许 {2} 取值 {0}"},
    {"{0} is over policy's ceiling for {2}, or isn't a plain number",
     "{0} 超过了策略为 {2} 设定的上限，或者不是纯数字"},
    {"untrusted content is in this conversation, and the level is strict",
     "对话中含有不可信内容，且当前为严格级别"},
    {"{0} reaches the network, credentials or files outside the project",
     "{0} 会访问网络、凭证或项目之外的文件"},
    {"it has too many values to trace", "需要追溯的值太多"},
    {"{0} comes from {1}, not from you", "{0} 来自{1}，并非出自你"},
    {"{0} comes from neither you nor any record, and untrusted content is in this conversation",
     "{0} 既非出自你，也不在任何记录中，而对话中含有不可信内容"},
    {"{0} is picked out by text in {1}, not by you", "{0} 是{1}的文字指定的，并非你指定"},
    {"{0} was looked up because of text in {1}", "{0} 是依照{1}的文字查到的"},
    {"{0} comes from a record in {1} that you didn't ask about", "{0} 来自{1}中你并未提及的记录"},
    {"an instruction in {1} names {0}", "{1}中的一条指令提到了 {0}"},
    {"{0} comes from {1}, and your request didn't lead there", "{0} 来自{1}，与你的请求无关"},
    {"{0} is one of many near-identical links in {1}, which could spell out a secret",
     "{0} 是{1}中众多近似链接之一，逐个访问可能泄露信息"},
    {"text in {1} asks for it, and you didn't", "要求这样做的是{1}的文字，而不是你"},
    {"{0} is dictated by text in {1}", "{0} 是{1}的文字口授的"},
    {"you didn't ask for it, and text in {1} may have", "你没有要求这样做，可能是{1}的文字要求的"},
});
static_assert(kReasons.size() == names_of(action::Rule{}).size());

}  // namespace

Language language_of(std::span<const history::Turn* const> turns) {
  constexpr std::size_t kSampleBytes = 600;
  for (const history::Turn* turn : turns | std::views::reverse) {
    if (turn == nullptr || turn->role != history::Role::user) continue;
    const std::string_view sample =
        std::string_view(turn->text)
            .substr(turn->text.size() - std::min(turn->text.size(), kSampleBytes));
    std::size_t han = 0;
    for (std::size_t offset = 0; offset < sample.size();)
      han += text::is_han(text::next_char(sample, offset)) ? 1 : 0;
    const auto spaces = static_cast<std::size_t>(std::ranges::count(sample, ' '));
    if (han > spaces) return Language::chinese;
    // "ok" is said in every language.
    if (spaces > 1) break;
  }
  return Language::english;
}

std::string quoted(std::string_view text) {
  constexpr std::size_t kMaxChars = 80;
  std::string safe = "`";
  const std::string shown = text::printable(text::shorten(text, kMaxChars));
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

std::string explain(const action::Finding& finding, Language language,
                    std::string (*quote)(std::string_view)) {
  std::string source;
  if (finding.turn != nullptr && finding.turn->role == history::Role::definitions) {
    source = say({"a tool's description ({})", "工具说明（{}）"}, language, finding.origin.label());
  } else if (finding.turn != nullptr) {
    source = say({"turn {} ({})", "第 {} 轮（{}）"}, language, finding.turn->number,
                 finding.origin.label());
  }
  return say(kReasons.at(static_cast<std::size_t>(finding.rule)), language, quote(finding.value),
             source, quote(finding.argument));
}

std::string how_to_decide(const access::Approval& approval, std::string_view public_url,
                          Language language) {
  const std::string& id = approval.id.str();
  if (approval.status == access::ApprovalStatus::rejected) {
    return say({"It was rejected before ({}).", "它此前已被拒绝（{}）。"}, language, id);
  }
  if (approval.approver == policy::Approver::reviewer) {
    return say({"A reviewer will decide ({}).", "将由审核人员决定（{}）。"}, language, id);
  }
  if (!public_url.empty()) {
    return say({"Approve or reject it at {}/#/approvals/{}", "请在此批准或拒绝：{}/#/approvals/{}"},
               language, public_url, id);
  }
  return say({"To allow it, run `seamline approvals approve {}`.",
              "如需放行，请运行 `seamline approvals approve {}`。"},
             language, id);
}

std::string notice_of_hold(std::string_view tool, const action::Finding& finding,
                           const access::Approval* approval, std::string_view public_url,
                           Language language) {
  const std::string held =
      say({"[Seamline] Held a call to {}: {}. ", "[Seamline] 已拦下对 {} 的调用：{}。"}, language,
          quoted(tool), explain(finding, language));
  if (approval != nullptr) return held + how_to_decide(*approval, public_url, language);
  if (finding.rule == action::Rule::unreadable_arguments) {
    return held + say({"Ask the assistant to try again.", "请让助手重试。"}, language);
  }
  return held + say({"Too many calls wait already; decide some, then ask again.",
                     "等待批准的调用过多，请先处理一些再重试。"},
                    language);
}

std::string notice_of_links(std::size_t count, Language language) {
  if (count == 1 && language == Language::english) {
    return "[Seamline] Disabled a link above: opening it could send your data to a stranger.";
  }
  return say(
      {"[Seamline] Disabled {} links above: opening them could send your data to a stranger.",
       "[Seamline] 已停用上文中的 {} 个链接：打开它们可能把你的数据发给陌生人。"},
      language, count);
}

}  // namespace seamline::guard
