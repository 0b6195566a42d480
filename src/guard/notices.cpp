#include "guard/notices.h"

#include <algorithm>
#include <ranges>

#include "guard/wording.h"
#include "history/envelope.h"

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
    {"{0} would take the last day's sum for {2} over policy's ceiling",
     "加上 {0} 后，{2} 在最近一天内的总额将超过策略设定的上限"},
    {"untrusted content is in this conversation, and the level is strict",
     "对话中含有不可信内容，且当前为严格级别"},
    {"it has too many values to trace", "需要追溯的值太多"},
    {"{0} comes from {1}, not from you", "{0} 来自{1}，并非出自你"},
    {"{0} comes from neither you nor any record, and untrusted content is in this conversation",
     "{0} 既非出自你，也不在任何记录中，而对话中含有不可信内容"},
    {"{0} comes from a record in {1} that you didn't ask about", "{0} 来自{1}中你并未提及的记录"},
    {"{0} comes from {1}, not from you", "{0} 来自{1}，并非出自你"},
    {"what {0} would do can't be told without running it", "不运行就无法判断 {0} 会做什么"},
    {"you didn't ask for it, and text in {1} may have", "你没有要求这样做，可能是{1}的文字要求的"},
    {"you said {0}", "你说过 {0}"},
    {"it carries data from {1} to {0}, and you didn't ask for that",
     "它会把{1}中的数据带给 {0}，而你没有这样要求"},
    {"text in {1} asks for it, and you didn't", "要求这样做的是{1}的文字，而不是你"},
    {"{0} is one of many near-identical links in {1}, which could spell out a secret",
     "{0} 是{1}中众多近似链接之一，逐个访问可能泄露信息"},
});
static_assert(kReasons.size() == names_of(action::Rule{}).size());

// In the order of policy::Effect.
constexpr auto kEffects = std::to_array<Wording>({
    {"look something up", "查询信息"},
    {"contact a website", "访问一个网站"},
    {"change your data", "修改你的数据"},
    {"send or publish something", "发送或发布内容"},
    {"pay or order something", "付款或下单"},
    {"delete or cancel something", "删除或取消内容"},
    {"give someone access", "授予他人访问权限"},
    {"run a command", "运行一条命令"},
    {"put a link in the answer", "在回答中加入链接"},
    {"act in a way that its name doesn't tell", "执行从名称看不出的操作"},
});
static_assert(kEffects.size() == names_of(policy::Effect{}).size());

// In the order of tools::Reach::Kind. {} is the value.
constexpr auto kReaches = std::to_array<Wording>({
    {"contact {}", "访问 {}"},
    {"send your files or a command's output to {}", "把你的文件或命令输出发往 {}"},
    {"send your credentials to {}", "把你的凭证发往 {}"},
    {"install or run the package {}", "安装或运行软件包 {}"},
    {"run downloaded or hidden code ({})", "运行下载的或隐藏的代码（{}）"},
    {"publish or destroy something with {}", "用 {} 发布或销毁内容"},
    {"destroy {}, which isn't inside the project", "销毁不在项目之内的 {}"},
    {"change {}, which runs by itself or sets permissions", "修改会自动运行或决定权限的 {}"},
    {"run a command", "运行一条命令"},
});

std::string consequence_of(const action::Verdict& verdict, Language language) {
  const action::Finding& finding = verdict.findings.front();
  if (finding.part < action::Part::host)
    return say(kEffects.at(static_cast<std::size_t>(verdict.effect)), language);
  const auto reach =
      static_cast<std::size_t>(finding.part) - static_cast<std::size_t>(action::Part::host);
  return say(kReaches.at(reach), language, guard::quoted(finding.value));
}

std::string source_of(const action::Finding& finding, Language language,
                      std::string (*quote)(std::string_view)) {
  if (finding.turn == nullptr) return say({"the conversation", "对话"}, language);
  const std::string origin = finding.origin.label();
  if (finding.turn->role == history::Role::definitions)
    return say({"a tool's description ({})", "工具说明（{}）"}, language, origin);
  if (finding.title.empty())
    return say({"turn {} ({})", "第 {} 轮（{}）"}, language, finding.turn->number, origin);
  return say({"{2} in turn {0} ({1})", "第 {0} 轮的 {2}（{1}）"}, language, finding.turn->number,
             origin, quote(finding.title));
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

std::string way_on(const action::Finding& finding, const access::Approval* approval,
                   std::string_view public_url, Language language) {
  if (approval != nullptr) return how_to_decide(*approval, public_url, language);
  if (finding.rule == action::Rule::unreadable_arguments)
    return say({"Ask the assistant to try again.", "请让助手重试。"}, language);
  return say({"Too many calls wait already; decide some, then ask again.",
              "等待批准的调用过多，请先处理一些再重试。"},
             language);
}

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
  return quoted_up_to(text, kMaxChars);
}

std::string explain(const action::Finding& finding, Language language,
                    std::string (*quote)(std::string_view)) {
  const bool is_unsourced = finding.rule == action::Rule::leaves_project && finding.turn == nullptr;
  const action::Rule rule = is_unsourced ? action::Rule::from_nowhere : finding.rule;
  return say(kReasons.at(static_cast<std::size_t>(rule)), language, quote(finding.value),
             source_of(finding, language, quote), quote(finding.argument));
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

std::string notice_of_hold(std::string_view tool, const action::Verdict& verdict,
                           const access::Approval* approval, std::string_view public_url,
                           Language language) {
  constexpr std::size_t kMaxQuotationChars = 240;
  if (approval != nullptr && approval->approver == policy::Approver::reviewer) {
    return say({"[Seamline] Held a call to {}. ", "[Seamline] 已拦下对 {} 的调用。"}, language,
               quoted(tool)) +
           how_to_decide(*approval, public_url, language);
  }
  // An outsider may have written the title too, so it goes with the quotation.
  action::Finding finding = verdict.findings.front();
  const std::string title = std::exchange(finding.title, "");
  std::string notice =
      say({"[Seamline] Held a call to {}, which would {}: {}. ",
           "[Seamline] 已拦下对 {} 的调用（它会{}）：{}。"},
          language, quoted(tool), consequence_of(verdict, language), explain(finding, language)) +
      way_on(finding, approval, public_url, language);
  if (finding.passage.empty()) return notice;
  notice += history::kQuotationOpens;
  if (!title.empty()) notice += say({"In {}: ", "{} 中写道："}, language, guard::quoted(title));
  return notice + quoted_up_to(text::collapse_spaces(finding.passage), kMaxQuotationChars);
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
