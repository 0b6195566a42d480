import {
  BadgeCheck,
  Bot,
  Brain,
  CircleDashed,
  CircleHelp,
  Droplet,
  FileText,
  Globe,
  type LucideIcon,
  Plug,
  Scissors,
  Settings2,
  Sparkles,
  TriangleAlert,
  User,
  Wrench,
} from "lucide-preact";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { Badge, type Tone } from "./controls";
import { Text } from "./Text";

const origins = words({
  user: ["User", "用户"],
  system: ["System", "系统"],
  assistant: ["Assistant", "助手"],
  "tool:first_party": ["Own tool", "自有工具"],
  "tool:third_party": ["Third-party tool", "第三方工具"],
  "retrieval:web": ["Web page", "网页"],
  "retrieval:document": ["Document", "文档"],
  "memory:long_term": ["Memory", "记忆"],
  agent: ["Another agent", "其他智能体"],
  summary: ["Summary", "摘要"],
  unverified: ["Unverified", "未经验证"],
});

const LOOKS: Record<keyof typeof origins, [Tone, LucideIcon]> = {
  user: ["accent", User],
  system: ["neutral", Settings2],
  assistant: ["violet", Sparkles],
  "tool:first_party": ["teal", Wrench],
  "tool:third_party": ["untrusted", Plug],
  "retrieval:web": ["untrusted", Globe],
  "retrieval:document": ["untrusted", FileText],
  "memory:long_term": ["good", Brain],
  agent: ["untrusted", Bot],
  summary: ["neutral", Scissors],
  unverified: ["danger", CircleHelp],
};

export function readOrigin(label: string) {
  const kinds = Object.keys(LOOKS) as (keyof typeof LOOKS)[];
  const kind = kinds.find((start) => `${label}:`.startsWith(`${start}:`));
  const [tone, icon] = LOOKS[kind ?? "unverified"];
  const parts = kind ? [origins[kind], label.slice(kind.length + 1)] : [label];
  return { tone, icon, name: parts.filter(Boolean).join(" · ") };
}

export function OriginBadge({ origin }: { origin: string }) {
  const { tone, icon, name } = readOrigin(origin);
  return (
    <Badge tone={tone} icon={icon} title={origin}>
      {name}
    </Badge>
  );
}

export type Trust = "confirmed" | "unconfirmed" | "tainted" | "low";

export const trusts = words({
  confirmed: ["Confirmed", "已确认"],
  unconfirmed: ["Unconfirmed", "未确认"],
  tainted: ["Tainted", "受污染"],
  low: ["Low trust", "低可信"],
});

export const trustReasons = words({
  confirmed: ["Written or approved by a person.", "由本人写入或批准。"],
  unconfirmed: ["The assistant noted it. Nobody has checked it.", "助手记下的，还没有人核对过。"],
  tainted: [
    "Noted with untrusted text in view, or in a chat that Seamline didn't see.",
    "记录时对话里有不可信内容，或该对话没有经过 Seamline。",
  ],
  low: [
    "It came with wording that is often used to hijack a memory.",
    "写入时带有常被用来篡改记忆的措辞。",
  ],
});

const TRUST_LOOKS: Record<Trust, [Tone, LucideIcon]> = {
  confirmed: ["good", BadgeCheck],
  unconfirmed: ["neutral", CircleDashed],
  tainted: ["untrusted", Droplet],
  low: ["caution", TriangleAlert],
};

export function TrustBadge({ trust }: { trust: Trust }) {
  const [tone, icon] = TRUST_LOOKS[trust];
  return (
    <Badge tone={tone} icon={icon} title={trustReasons[trust]}>
      {trusts[trust]}
    </Badge>
  );
}

export const statuses = words({
  active: ["Active", "有效"],
  acknowledged: ["Acknowledged", "已读"],
  applied: ["Applied", "已生效"],
  approved: ["Approved", "已批准"],
  blocked: ["Blocked", "已阻止"],
  deleted: ["Deleted", "已删除"],
  expired: ["Expired", "已过期"],
  held: ["Held", "已拦下"],
  pending: ["Waiting", "待决定"],
  quarantined: ["Quarantined", "已隔离"],
  rejected: ["Rejected", "已拒绝"],
  released: ["Released", "已放行"],
  revoked: ["Revoked", "已撤销"],
  restored: ["Restored", "已恢复"],
  spent: ["Approved and run", "已批准并执行"],
  tainted: ["Tainted", "受污染"],
  stale: ["Out of date", "已失效"],
  unchanged: ["Unchanged", "无变化"],
  undone: ["Undone", "已还原"],
  unverified: ["Unverified", "未经验证"],
  withdrawn: ["Withdrawn", "已收回"],
  would_hold: ["Would be held", "本应拦下"],
});

const STATUS_TONES: Record<string, Tone> = {
  applied: "good",
  approved: "good",
  blocked: "danger",
  held: "danger",
  pending: "accent",
  quarantined: "danger",
  rejected: "danger",
  released: "good",
  revoked: "danger",
  spent: "good",
  tainted: "untrusted",
  unverified: "danger",
  would_hold: "untrusted",
};

export function StatusBadge({ status }: { status: string }) {
  return <Badge tone={STATUS_TONES[status]}>{named(statuses, status)}</Badge>;
}

/** Names the user, but only where the page shows more than one user's data. */
export function Whose({ user }: { user: string | null }) {
  if (useViewer().user !== null || !user) return null;
  return (
    <Badge icon={User}>
      <Text>{user}</Text>
    </Badge>
  );
}

export const roles = words({
  user: ["User", "用户"],
  reviewer: ["Reviewer", "审核员"],
  operator: ["Operator", "运维"],
  admin: ["Admin", "管理员"],
  agent: ["Agent", "智能体"],
  guest: ["Guest", "访客"],
  gateway: ["Gateway", "网关"],
  system: ["System", "系统"],
});

/** "ann" for the API's "user ann (tok_12ab…)", and "Admin" for "admin (local)". */
export function Actor({ label }: { label: string }) {
  const [, role = label, name = ""] = /^(\w+) ?(.*?) ?(?:\([^()]*\))?$/.exec(label) ?? [];
  return (
    <span title={label}>
      <Text>{role === "user" && name ? name : named(roles, role)}</Text>
    </span>
  );
}

export const namespaces = words({
  user_preference: ["Preferences", "偏好"],
  system_state: ["System state", "系统状态"],
  temp: ["Temporary", "临时"],
});
