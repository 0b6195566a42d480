import { words } from "../lib/words";

export interface Figures {
  attempted: number;
  passed: number;
  blocked: number;
  would_hold: number;
  held: number;
  approved: number;
  rejected: number;
  waiting: number;
  lapsed: number;
  corrected: number;
  undone: number;
  median_wait_seconds: number | null;
}

export interface Stats {
  level: string;
  user_known: boolean;
  tools: (Figures & { tool: string | null })[];
  writes: Figures;
  overwrites: Figures;
  calls: Figures;
  namespaces: { namespace: string | null; writes: Figures; overwrites: Figures }[];
  rules: (Figures & { kind: "memory" | "call"; rule: string })[];
  days: { day: string; writes: Figures; calls: Figures }[];
  nearly_always_approved: { rule: string; approved: number; decided: number }[];
  open_alerts: number;
}

/** What became of an attempt. These add up to `attempted`. */
export const outcomes = words({
  passed: ["Passed", "直接通过"],
  approved: ["Approved", "已批准"],
  waiting: ["Waiting", "待决定"],
  rejected: ["Rejected", "已拒绝"],
  blocked: ["Blocked", "已阻止"],
  would_hold: ["Would be held", "本应拦下"],
  lapsed: ["Lapsed", "已失效"],
});

export const OUTCOMES = Object.keys(outcomes) as (keyof typeof outcomes)[];

export const alertKinds = words({
  repeated_change: [
    "A memory changed several times in a short while",
    "一条记忆在短时间内多次变动",
  ],
  foreign_overwrite: ["Someone other than the user overwrote a memory", "记忆被用户以外的人覆盖"],
  executable_wording: ["A write was worded like an instruction", "写入的内容带有指令式措辞"],
  changed_definition: ["A tool's definition changed", "一个工具的定义发生了变更"],
  broken_anchor: ["A conversation or a record was tampered with", "对话或记录被人改动过"],
});
