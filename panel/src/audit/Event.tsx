import {
  Ban,
  Brain,
  ChevronDown,
  Hand,
  KeyRound,
  type LucideIcon,
  MessagesSquare,
  ScrollText,
  Zap,
} from "lucide-preact";
import { fullTime, valueText } from "../lib/format";
import { linkTo } from "../lib/route";
import { named, words } from "../lib/words";
import { Badge } from "../ui/controls";
import { Actor, StatusBadge, Whose } from "../ui/labels";
import { Diff, LongText, Text, Time } from "../ui/Text";

const t = words({
  edited: ["Edited in the database", "在数据库中被改动过"],
  erased: ["Erased", "已抹除"],
  open: ["Open what this is about", "打开相关内容"],
});

const actions = words({
  "memory.write": ["Write to memory", "写入记忆"],
  "memory.edit": ["Edit of a memory", "修改记忆"],
  "memory.delete": ["Deletion of a memory", "删除记忆"],
  "memory.rollback": ["Rollback of a memory", "回滚记忆"],
  "memory.confirm": ["Memory confirmed", "确认记忆"],
  "memory.merge": ["Memories merged", "合并记忆"],
  "memory.quarantine": ["Memory quarantined", "隔离记忆"],
  "import.apply": ["File imported", "导入文件"],
  "alert.acknowledge": ["Alert acknowledged", "确认警报"],
  "incident.revoke": ["Source revoked", "撤销来源"],
  "incident.undo": ["Revocation undone", "还原撤销"],
  "history.revoke": ["Revocation of a turn", "撤销某一轮"],
  "history.expire": ["Conversation expired", "对话过期"],
  "user.erase": ["User erased", "抹除用户"],
  "approval.ask": ["Approval requested", "请求批准"],
  "approval.decide": ["Request decided", "作出决定"],
  "approval.spend": ["Approval used", "使用批准"],
  "call.judge": ["Call checked", "检查调用"],
  "link.judge": ["Link in an answer checked", "检查回答中的链接"],
  "grant.give": ["Grant given", "给予授权"],
  "grant.withdraw": ["Grant withdrawn", "收回授权"],
  "history.adopt": ["Conversation adopted", "接管对话"],
  "history.change": ["Prompt or tools changed", "提示词或工具变更"],
  "history.finding": ["History tampered with", "历史记录被改动"],
  "history.taint": ["Untrusted text arrived", "对话中出现不可信内容"],
  "sign_in.link": ["Sign-in link made", "生成登录链接"],
  "sign_in.use": ["Signed in", "登录"],
  "token.create": ["Token made", "创建令牌"],
  "token.revoke": ["Token revoked", "吊销令牌"],
  "key.rotate": ["Signing key rotated", "轮换签名密钥"],
});

const ICONS = new Map<string | undefined, LucideIcon>([
  ["memory", Brain],
  ["approval", Hand],
  ["call", Zap],
  ["history", MessagesSquare],
  ["incident", Ban],
  ["grant", KeyRound],
  ["sign_in", KeyRound],
  ["token", KeyRound],
]);

export interface AuditEvent {
  position: number;
  changed_at: string;
  user: string | null;
  action: string;
  subject: string | null;
  outcome: string;
  changed_by: string | null;
  reason: string | null;
  intact: boolean;
  erased: boolean;
  details: Record<string, unknown> | null;
}

function Gist({ details }: { details: Record<string, unknown> }) {
  const { old_value: before, new_value: after } = details;
  const name = details.key ?? details.tool;
  const isShort = valueText(before).length + valueText(after).length < 400;
  return (
    <>
      {typeof name === "string" && (
        <code>
          <Text>{name}</Text>
        </code>
      )}
      {(before ?? after) != null && isShort && <Diff before={before ?? ""} after={after ?? ""} />}
    </>
  );
}

export function Event({ event }: { event: AuditEvent }) {
  const { action, subject, details, changed_by: actor } = event;
  const Icon = ICONS.get(action.split(".")[0]) ?? ScrollText;
  const href = linkTo(subject ?? "");
  const facts = {
    time: fullTime(event.changed_at),
    action,
    subject,
    changed_by: actor,
    ...details,
  };
  return (
    <details class="event">
      <summary>
        <Icon aria-hidden />
        <span>
          <span class="row">
            <b>{named(actions, action)}</b>
            {details && <Gist details={details} />}
          </span>
          <span class="meta">
            {actor && <Actor label={actor} />}
            {actor && " · "}
            <Time at={event.changed_at} />
            {event.reason && <Text>{` · ${event.reason}`}</Text>}
          </span>
        </span>
        <span class="row">
          <Whose user={event.user} />
          {event.erased && <Badge>{t.erased}</Badge>}
          {!event.intact && !event.erased && <Badge tone="danger">{t.edited}</Badge>}
          <StatusBadge status={event.outcome} />
        </span>
        <ChevronDown aria-hidden />
      </summary>
      <div class="stack tight">
        <dl class="arguments">
          {Object.entries(facts).map(
            ([name, value]) =>
              value != null && (
                <>
                  <dt>{name}</dt>
                  <dd>
                    <LongText text={valueText(value)} />
                  </dd>
                </>
              ),
          )}
        </dl>
        {href && <a href={href}>{t.open}</a>}
      </div>
    </details>
  );
}
