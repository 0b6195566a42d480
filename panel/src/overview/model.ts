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
