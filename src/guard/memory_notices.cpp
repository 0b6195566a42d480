#include "guard/memory_notices.h"

#include "base/json.h"
#include "base/time_text.h"
#include "guard/wording.h"
#include "memory/change.h"

namespace seamline::guard {
namespace {

std::string link_to(const memory::Entry& entry, std::string_view public_url) {
  return public_url.empty() ? entry.id.str()
                            : fmt::format("{}/#/memories/{}", public_url, entry.id.str());
}

std::string source_of(const memory::Version& version, Language language) {
  const std::string day = format_day(version.changed_at);
  if (version.origin.kind() == policy::Origin::Kind::user) {
    return say({"written by you on {}", "由你写于 {}"}, language, day);
  }
  if (version.session.empty())
    return say({"proposed by an agent on {}", "由助手提议于 {}"}, language, day);
  return say({"from conversation {} on {}", "来自对话 {}，{}"}, language,
             guard::quoted(version.session), day);
}

std::string_view doubt_of(memory::Trust trust, Language language) {
  if (trust == memory::Trust::low) return Wording{", low trust", "，低可信度"}.in(language);
  return trust == memory::Trust::tainted ? Wording{", unverified", "，未经核实"}.in(language) : "";
}

std::string quoted_value(json::Value value) {
  return guard::quoted(value.is_string() ? value.text() : value.raw());
}

std::string describe_change(json::Value details, Language language) {
  const json::Value before = details["old_value"];
  const json::Value after = details["new_value"];
  if (!after.has_value()) return say({"forget {}", "忘掉 {}"}, language, quoted_value(before));
  if (!before.has_value()) return say({"remember {}", "记住 {}"}, language, quoted_value(after));
  return say({"replace {} with {}", "把 {} 改为 {}"}, language, quoted_value(before),
             quoted_value(after));
}

}  // namespace

std::string footnote_of(std::span<const Citation> citations, bool is_degraded,
                        std::string_view public_url, Language language) {
  std::string footnote = say(
      {"[Seamline] Memories used{}:", "[Seamline] 用到的记忆{}："}, language,
      is_degraded ? Wording{" (searched by words alone)", "（仅按字词检索）"}.in(language) : "");
  for (const auto& [entry, change_waits] : citations) {
    const memory::Version& version = entry.latest;
    footnote += say({"\n- {} (version {}, {}{}{}) {}", "\n- {}（第 {} 版，{}{}{}） {}"}, language,
                    guard::quoted(entry.key.empty() ? version.value.bytes : entry.key),
                    version.number, source_of(version, language), doubt_of(version.trust, language),
                    change_waits ? Wording{"; a change waits", "；有更改待批准"}.in(language) : "",
                    link_to(entry, public_url));
  }
  return footnote;
}

std::string notice_of_write(News news, const memory::Entry& entry, std::string_view public_url,
                            Language language) {
  const Wording wording =
      news == News::stored
          ? Wording{"[Seamline] Remembered {}: {}", "[Seamline] 已记住 {}： {}"}
          : Wording{"[Seamline] Already remembered {}: {}", "[Seamline] 早已记住 {}： {}"};
  return say(wording, language, guard::quoted(entry.latest.value.bytes),
             link_to(entry, public_url));
}

std::string notice_of_wait(const access::Approval& approval, std::string_view public_url,
                           Language language) {
  const auto details = json::Document::parse(approval.details);
  const json::Value root = details ? details->root() : json::Value();
  const Wording caution =
      root["rule"].text() == name_of(memory::Rule::suspicion)
          ? Wording{"It grants a permission, gives a standing order, or isn't in your own words. ",
                    "它涉及授权或长期指令，或并非出自你本人。"}
          : Wording{};
  return say({"[Seamline] A change to your memory waits for your approval: {}. {}{}",
              "[Seamline] 一项记忆更改正在等待你的批准：{}。{}{}"},
             language, describe_change(root, language), caution.in(language),
             how_to_decide(approval, public_url, language));
}

std::string notice_of_refusal(News news, std::string_view source, Language language) {
  Wording why{"it is too long, or you have too many memories", "内容过长，或你的记忆已达上限"};
  if (news == News::secret) {
    why = {"it holds a secret, such as a card number or a key", "其中含有卡号、密钥之类的机密"};
  } else if (news == News::immutable) {
    why = {"only an admin can change that memory", "只有管理员才能更改这条记忆"};
  } else if (news == News::rejected_before) {
    why = {"you have rejected this change before", "你此前已拒绝过这项更改"};
  } else if (news == News::no_match) {
    why = {"no memory matches that", "没有找到相符的记忆"};
  } else if (news == News::too_broad) {
    why = {"a chat can't forget everything at once; use the panel, or `seamline users erase`",
           "对话中不能一次忘掉全部记忆，请使用面板或 `seamline users erase`"};
  } else if (news == News::unclear) {
    why = {"say in your own words what to remember, as in \"remember that I…\"",
           "请用你自己的话说出要记住的内容，例如“记住我……”"};
  } else if (source == "too_many_pending") {
    why = {"too many changes wait already; decide some first", "等待批准的更改过多，请先处理一些"};
  }
  return say({"[Seamline] Your memory is unchanged: {}.", "[Seamline] 记忆未作更改：{}。"},
             language, why.in(language));
}

std::string notice_of_memory_off(bool needs_personal, Language language) {
  if (needs_personal) {
    return say({"[Seamline] Nothing was stored, since memory is off. If you alone use this server, "
                "turn it on with `seamline serve --personal`.",
                "[Seamline] 记忆功能未开启，因此没有保存。如果只有你一人使用此服务，请用 "
                "`seamline serve --personal` 开启。"},
               language);
  }
  return say({"[Seamline] Nothing was stored, since memory is off. To turn it on, set "
              "`extract = true` under `[memory]` in the configuration.",
              "[Seamline] 记忆功能未开启，因此没有保存。如需开启，请在配置的 `[memory]` 下设置 "
              "`extract = true`。"},
             language);
}

}  // namespace seamline::guard
