import type { Role } from "../lib/viewer";
import { named, words } from "../lib/words";
import type { Trust } from "../ui/trust";

export interface Finding {
  rule: string;
  argument: string | null;
  value: string | null;
  turn?: number | null;
  turn_id?: string | null;
  origin?: string | null;
  passage?: string | null;
}

export interface Evidence extends Finding {
  conversation: string | null;
  before: string | null;
  match: string | null;
  after: string | null;
}

interface Question {
  id: string;
  user: string;
  status: "pending" | "approved" | "rejected" | "spent" | "expired" | "stale";
  approver: "user" | "reviewer";
  scope: string | null;
  reason: string;
  created_at: string;
  expires_at: string;
  decided_at: string | null;
  decided_by: string | null;
  decision_reason: string | null;
}

export interface HeldCall extends Question {
  kind: "call";
  details: {
    tool: string;
    arguments: unknown;
    findings: Finding[];
  };
  /** These two come only when it is fetched by its id. */
  evidence?: Evidence[];
  grantable?: { argument: string; value: string }[];
}

export interface HeldChange extends Question {
  kind: "memory";
  details: {
    action: string;
    rule: string;
    memory_id: string | null;
    key: string | null;
    old_value: unknown;
    new_value: unknown;
    trust: Trust;
    source_conversation_id: string | null;
    source_turn_id?: string | null;
    merged_ids?: string[];
    writer_reason: string | null;
  };
}

export type Approval = HeldCall | HeldChange;

const isApprover = (role: Role, { approver }: Approval) => role !== "user" || approver === "user";

export const mayDecide = (role: Role, approval: Approval) =>
  approval.status === "pending" && isApprover(role, approval);

export const mayWithdraw = (role: Role, approval: Approval) =>
  approval.status === "approved" && approval.kind === "call" && isApprover(role, approval);

export const mayReopen = (role: Role, approval: Approval) =>
  approval.status === "rejected" &&
  Date.parse(approval.expires_at) > Date.now() &&
  isApprover(role, approval) &&
  (role !== "user" || Boolean(approval.decided_by?.startsWith("user ")));

/** Only the first few values have a finding, so those that could be granted count too. */
export const heldValues = ({ details, grantable = [] }: HeldCall) => [
  ...details.findings,
  ...grantable,
];

/** The rules that hold a call whatever has been granted. */
export const UNGRANTABLE_RULES = [
  "always_ask",
  "value_not_allowed",
  "over_ceiling",
  "over_daily_ceiling",
  "touches_seamline",
  "ruled_out",
  "too_many_targets",
];

/** The reasons that the server words itself, by those words. */
export const ownDecisionReasons = words({
  "with the code, in the chat": ["With the code, in the chat.", "在对话中用确认码决定。"],
  "at the client's own prompt": ["At the client's own prompt.", "在客户端自己的提示中决定。"],
  "asked again": ["Asked for again.", "再次提出了请求。"],
});

export const causesOfDecisions = words({
  stale: ["Things changed before it was carried out.", "还没来得及执行，情况就变了。"],
  revocation: ["Part of a revocation, or of undoing one.", "随一次撤销或还原一并处理。"],
});

/** Why an approval or a grant came to be `status`. A revocation leaves its id as the reason. */
export function reasonFor(status: string, reason: string | null): string | null {
  if (status === "stale") return causesOfDecisions.stale;
  if (/\brvk_\w+$/.test(reason ?? "")) return causesOfDecisions.revocation;
  return reason && named(ownDecisionReasons, reason);
}

export const callRules = words({
  unreadable_arguments: [
    "The arguments aren't one clear JSON object.",
    "参数不是一个明确的 JSON 对象。",
  ],
  touches_seamline: [
    "It touches Seamline's own commands or data.",
    "它涉及 Seamline 自身的命令或数据。",
  ],
  always_ask: [
    "Policy asks before each use of this tool.",
    "按照策略，每次使用这个工具都要先确认。",
  ],
  value_not_allowed: ["Policy doesn't allow this value.", "策略不允许这个值。"],
  over_ceiling: [
    "This amount is over the ceiling that policy sets, or isn't a plain number.",
    "这个数额超过了策略设定的上限，或者不是纯数字。",
  ],
  over_daily_ceiling: [
    "This amount would take the last day's sum over the ceiling that policy sets.",
    "加上这个数额后，最近一天的总额将超过策略设定的上限。",
  ],
  strict: [
    "The conversation holds untrusted text, and the gate is set to strict.",
    "对话中含有不可信内容，且当前为严格级别。",
  ],
  leaves_project: [
    "It reaches something outside the project that the user didn't choose.",
    "它会触及项目之外、并非用户选定的内容。",
  ],
  unreadable_command: [
    "What this command would do can't be told without running it.",
    "不运行就无法判断这条命令会做什么。",
  ],
  ruled_out: ["The user ruled this out.", "用户说过不要这样做。"],
  private_data: [
    "It carries data from another record to someone whom the user didn't choose for it.",
    "它会把另一条记录中的数据带给用户并未为此选定的对象。",
  ],
  too_many_targets: ["It has too many values to trace.", "需要追溯的值太多。"],
  from_prose: ["This value comes from text that someone else wrote.", "这个值来自别人写的文字。"],
  from_nowhere: [
    "This value comes from neither the user nor any record.",
    "这个值既非出自用户，也不在任何记录中。",
  ],
  unrequested_record: [
    "This value comes from a record that the user didn't ask about.",
    "这个值来自用户并未提及的记录。",
  ],
  link_menu: [
    "This is one of many near-identical links, which could spell out a secret.",
    "这是众多近似链接之一，逐个访问可能泄露信息。",
  ],
  ordered: [
    "Untrusted text asks for this call, and the user didn't.",
    "要求这次调用的是不可信内容，而不是用户。",
  ],
  unrequested: [
    "The user didn't ask for this, and untrusted text may have.",
    "用户没有要求这样做，可能是不可信内容要求的。",
  ],
  // Only stored approvals and audit entries have these.
  named_in_prose: ["Untrusted text picked out this value.", "这个值是不可信的文字指定的。"],
  steered_lookup: [
    "This value was looked up because of untrusted text.",
    "这个值是依照不可信的文字查到的。",
  ],
  named_in_order: [
    "An instruction in untrusted text names this value.",
    "不可信内容中的一条指令提到了这个值。",
  ],
  off_errand: ["The user's request didn't lead to this value.", "这个值与用户的请求无关。"],
  dictated: ["Untrusted text dictated this value.", "这个值是不可信内容口授的。"],
});
