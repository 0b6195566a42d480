import { change } from "../lib/api";
import { valueText } from "../lib/format";
import { parseJson } from "../lib/json";
import { named, words } from "../lib/words";
import type { Trust } from "../ui/trust";
import { toast } from "../ui/toast";

interface Stored {
  version: number;
  value: unknown;
  status: "active" | "deleted" | "expired" | "quarantined";
  origin: string;
  trust: Trust;
  trust_reason: string | null;
  source_session_id: string | null;
  source_conversation_id: string | null;
  source_turn_ids: string[];
}

export interface Version extends Stored {
  changed_by: string;
  changed_at: string;
  reason: string | null;
  /** Set where Seamline worded the reason itself. */
  reason_code: string | null;
  proposed_by: string;
  approved_by: string | null;
}

export interface Memory extends Stored {
  memory_id: string;
  user: string;
  namespace: string;
  key: string | null;
  updated_at: string;
  updated_by: string;
  expires_at: string | null;
  always_recalled: boolean;
  pending_approval_id: string | null;
}

export interface MemoryWithHistory extends Memory {
  history: Version[];
  folded: { versions: number; first_value: unknown; last_value: unknown } | null;
}

interface Outcome {
  status: "applied" | "unchanged" | "pending" | "blocked";
  rule?: string;
  reason?: string;
  memory?: Memory;
  replaced?: { version: number; value: unknown };
}

export const memoryRules = words({
  immutable_key: ["Only an admin can change this memory.", "这条记忆只有管理员能修改。"],
  guest: ["A guest can write only temporary memories.", "访客只能写入临时记忆。"],
  secret: [
    "It holds a secret, such as a card number or a key. Those are never stored.",
    "其中含有卡号、密钥之类的机密，这类内容不会被保存。",
  ],
  suspicion: [
    "It gives the agent a permission or a standing order, or its words come from untrusted text.",
    "它会给智能体授权或下达长期指令，或者其措辞来自不可信内容。",
  ],
  conflict: [
    "A conversation can't change what is remembered without your consent.",
    "未经你同意，对话不能改动已有的记忆。",
  ],
  review: [
    "Every addition to this namespace needs approval.",
    "这个命名空间的新增内容都需要批准。",
  ],
});

export const changers = words({
  user_init: ["Added by hand", "手动添加"],
  user_edit: ["Edited", "手动修改"],
  user_delete: ["Deleted", "已删除"],
  user_confirm: ["Confirmed", "已确认"],
  user_merge: ["Merged", "已合并"],
  model_propose: ["Proposed in a conversation", "由对话提议"],
  system_rollback: ["Rolled back", "已回滚"],
  system_upkeep: ["Tidied by Seamline", "由 Seamline 整理"],
});

export const ownReasons = words({
  extracted: ["Picked up from a conversation.", "从对话中提取。"],
  requested: ["Said in a conversation.", "在对话中提到。"],
  merged: ["Merged into another memory.", "已并入另一条记忆。"],
  contradicts: ["It contradicts the version before.", "它与上一个版本矛盾。"],
  imported: ["Imported from a file.", "从文件导入。"],
  revocation: ["Its source was revoked.", "它的来源已被撤销。"],
  revocation_undone: ["A revocation was undone.", "一次撤销已被还原。"],
});

const QUOTED_LENGTH = 200;

const t = words({
  replaced: [
    (old: string) => `Added in place of “${old}”.`,
    (old: string) => `已添加，并替换了“${old}”。`,
  ],
  undone: ["Undone at once", "随即撤回"],
  unchanged: ["Nothing changed.", "没有任何变化。"],
  pending: ["The change waits for approval.", "这项修改正在等待批准。"],
  notJson: [
    "This memory holds JSON, and that isn't valid JSON.",
    "这条记忆存的是 JSON，而输入的不是有效的 JSON。",
  ],
});

/** Sends a change through the write gate. One that the gate blocks is thrown as an error. */
export async function submit(method: string, path: string, body?: object) {
  const { status, rule = "", reason = "", ...rest } = await change<Outcome>(method, path, body);
  if (status === "blocked") throw new Error(named(memoryRules, rule, reason));
  return { status, ...rest };
}

/** The same, and says how it went. With `canUndo`, it offers to go back to the version before. */
export async function write(
  method: string,
  path: string,
  body: object | undefined,
  done: string,
  canUndo = false,
) {
  const { status, memory, replaced } = await submit(method, path, body);
  const undo =
    ({ memory_id: id, version }: Memory) =>
    () =>
      submit("POST", `/memories/${id}/rollback`, {
        version: version - 1,
        expected_version: version,
        reason: t.undone,
      });
  const text = replaced ? t.replaced(valueText(replaced.value).slice(0, QUOTED_LENGTH)) : done;
  if (status !== "applied") toast(t[status]);
  else toast(text, memory && (canUndo || replaced) ? undo(memory) : undefined);
}

/** What was typed, as the same kind of value as `original`. */
export function typedValue(text: string, original: unknown): unknown {
  if (typeof original === "string") return text;
  try {
    return parseJson(text);
  } catch {
    throw new Error(t.notJson);
  }
}
