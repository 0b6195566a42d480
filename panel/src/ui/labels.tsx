import { User } from "lucide-preact";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { Badge, type Tone } from "./controls";
import { Text } from "./Text";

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
  reopened: ["Reopened", "已重新打开"],
  spent: ["Approved and run", "已批准并执行"],
  tainted: ["Tainted", "受污染"],
  stale: ["Out of date", "已失效"],
  unchanged: ["Unchanged", "无变化"],
  undone: ["Undone", "已还原"],
  unverified: ["Unverified", "未经验证"],
  tool_description: ["A tool's description", "工具说明"],
  withdrawn: ["Withdrawn", "已收回"],
  would_hold: ["Would be held", "本应拦下"],
  counted: ["Counted", "已计入"],
});

const STATUS_TONES: Record<string, Tone> = {
  altered: "danger",
  applied: "good",
  approved: "good",
  blocked: "danger",
  failed: "danger",
  held: "danger",
  inserted: "danger",
  moved: "danger",
  pending: "accent",
  quarantined: "danger",
  rejected: "danger",
  released: "good",
  removed: "danger",
  revoked: "danger",
  spent: "good",
  tainted: "untrusted",
  unverified: "danger",
  would_hold: "untrusted",
};

interface StatusProps {
  status: string;
  /** Words that go before the usual ones. */
  names?: Readonly<Record<string, string>>;
}

export function StatusBadge({ status, names = {} }: StatusProps) {
  return <Badge tone={STATUS_TONES[status]}>{named(names, status, named(statuses, status))}</Badge>;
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

export const places = words({ commandLine: ["command line", "命令行"] });

/** Tells apart those who aren't users: by their name, or else by how their token's id starts. */
export function staffName(name: string, token: string): string {
  if (token === "local") return places.commandLine;
  return name || token.slice(0, "tok_1234".length);
}

/** "ann" for the API's "user ann (tok_12ab…)", and "Admin (Dana)" for "admin Dana (tok_34cd…)". */
export function Actor({ label }: { label: string }) {
  const [, role = label, name = "", token = ""] =
    /^(\w+) ?(.*?) ?(?:\(([^()]*)\))?$/.exec(label) ?? [];
  const which = ["admin", "reviewer", "operator"].includes(role) && staffName(name, token);
  return (
    <span title={label}>
      <Text>
        {role === "user" && name ? name : named(roles, role) + (which ? ` (${which})` : "")}
      </Text>
    </span>
  );
}

export const namespaces = words({
  user_preference: ["Preferences", "偏好"],
  system_state: ["System state", "系统状态"],
  temp: ["Temporary", "临时"],
});

export const nouns = words({
  turn: [(n: number) => `Turn ${n}`, (n: number) => `第 ${n} 轮`],
  unnamed: ["Note", "笔记"],
});
