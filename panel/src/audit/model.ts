import { callRules, type Finding, reasonFor } from "../approvals/model";
import { named, words } from "../lib/words";
import { memoryRules, ownReasons } from "../memories/model";
import { alertKinds } from "../overview/model";

/** Each action has details of its own. These are the ones that the panel words. */
export interface Details {
  key?: string | null;
  tool?: string | null;
  arguments?: unknown;
  findings?: Finding[];
  old_value?: unknown;
  new_value?: unknown;
  proposed?: string;
  kind?: string;
  rule?: string | null;
  reason_code?: string | null;
  turn?: number;
  turn_id?: string;
  about?: string;
  source_conversation_id?: string;
  approval_id?: string | null;
}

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
  details: Details | null;
}

export const actions = words({
  "memory.write": ["Write to memory", "写入记忆"],
  "memory.edit": ["Edit of a memory", "修改记忆"],
  "memory.delete": ["Deletion of a memory", "删除记忆"],
  "memory.rollback": ["Rollback of a memory", "回滚记忆"],
  "memory.confirm": ["Memory confirmed", "确认记忆"],
  "memory.merge": ["Memories merged", "合并记忆"],
  "memory.quarantine": ["Memory quarantined", "隔离记忆"],
  "import.apply": ["File imported", "导入文件"],
  "alert.acknowledge": ["Alert acknowledged", "确认警报"],
  "alert.reopen": ["Alert reopened", "重新打开警报"],
  "approval.code": ["Wrong code typed", "输入了错误的确认码"],
  "incident.revoke": ["Source revoked", "撤销来源"],
  "incident.undo": ["Revocation undone", "还原撤销"],
  "history.revoke": ["Revocation of a turn", "撤销某一轮"],
  "history.expire": ["Conversation expired", "对话过期"],
  "user.erase": ["User erased", "抹除用户"],
  "approval.ask": ["Approval requested", "请求批准"],
  "approval.decide": ["Request decided", "作出决定"],
  "approval.spend": ["Approval used", "使用批准"],
  "call.judge": ["Call checked", "检查调用"],
  "call.spend": ["Amount counted towards a daily ceiling", "数额计入每日上限"],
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
  "memory.settings": ["A memory's settings changed", "更改记忆设置"],
  "memory.observe": ["A chat would have changed a memory", "对话本会更改记忆"],
  "extraction.skip": ["Nothing was picked up for memory", "未能提取记忆"],
  "alert.raise": ["Alert raised", "发出警报"],
  "chain.erase": ["A user's entries erased", "抹除用户的日志"],
  "memory.expire": ["Memory deleted for good", "记忆已永久删除"],
  "approval.expire": ["Approval's record expired", "审批记录过期"],
  "alert.expire": ["Alert expired", "警报过期"],
  "token.expire": ["Token expired", "令牌过期"],
  "webhook.give_up": ["A webhook couldn't be delivered", "Webhook 未能送达"],
  "store.encrypt": ["Store encrypted", "加密存储"],
  "store.migrate": ["Store moved", "迁移存储"],
  "store.restore": ["Backup restored", "恢复备份"],
  "key.renew": ["Keys renewed", "更新密钥"],
  "key.rotate": ["Signing key rotated", "轮换签名密钥"],
});

/** The outcomes that no status is named for. What waited then may have been decided since. */
export const outcomes = words({
  pending: ["Held for approval", "转入审批"],
  adopted: ["Adopted", "中途接管"],
  altered: ["Altered", "被篡改"],
  inserted: ["Inserted", "被插入"],
  moved: ["Moved", "被移动"],
  removed: ["Removed", "被移除"],
  disabled: ["Disabled", "已停用"],
  would_apply: ["Would be stored", "本应保存"],
  would_block: ["Would be blocked", "本应阻止"],
  would_disable: ["Would be disabled", "本应停用"],
  erased: ["Erased", "已抹除"],
  failed: ["Failed", "失败"],
  skipped: ["Skipped", "已跳过"],
  passed: ["Passed", "已通过"],
  wrong: ["Refused", "未通过"],
  open: ["Raised", "已发出"],
  set: ["Applied", "已生效"],
  encrypted: ["Applied", "已生效"],
  migrated: ["Applied", "已生效"],
  renewed: ["Applied", "已生效"],
  rotated: ["Applied", "已生效"],
});

export const eventMarks = words({
  edited: ["Edited in the database", "在数据库中被改动过"],
  erased: ["Erased", "已抹除"],
  reopened: ["Request reopened", "重新处理请求"],
  turn: ["In turn #.", "发生在第 # 轮。"],
});

// Why these happen. The server words the reason of each, in English.
export const causes = words({
  "approval.code": ["It matched nothing that waits.", "它与任何待决定的请求都不匹配。"],
  "history.adopt": [
    "Seamline first saw it in mid-course, so its past is unverified.",
    "Seamline 中途才接手，此前的内容未经验证。",
  ],
  "history.expire": ["Its retention period is over.", "保留期已满。"],
  "approval.expire": ["Its retention period is over.", "保留期已满。"],
  "alert.expire": ["Its retention period is over.", "保留期已满。"],
  "token.expire": ["Its retention period is over.", "保留期已满。"],
  "link.judge": ["A link in the answer could carry data out.", "回答中的链接可能把数据带出去。"],
  "extraction.skip": ["The details say why.", "原因见详细信息。"],
  "webhook.give_up": ["The details say why.", "原因见详细信息。"],
});

/** The reason, from the event's codes where the server worded it, and else as a person did. */
export function reasonOf({ action, outcome, reason, details }: AuditEvent): string | null {
  const { kind, findings, reason_code: code, turn } = details ?? {};
  const rule = findings?.[0]?.rule ?? details?.rule;
  const isRuling = action !== "approval.decide" && action !== "approval.spend";
  if (rule && isRuling) return named({ ...memoryRules, ...callRules }, rule, reason ?? "");
  if (code) return named(ownReasons, code, reason ?? "");
  if (action === "alert.raise") return named(alertKinds, kind ?? "");
  if (action.startsWith("history.") && turn !== undefined)
    return eventMarks.turn.replace("#", String(turn));
  return named(causes, action, "") || reasonFor(outcome, reason);
}
