import { useRef } from "preact/hooks";
import type { Finding } from "../approvals/model";
import { type Resource, useLoaded } from "../lib/resource";
import { words } from "../lib/words";

export type Basis = "policy" | "catalogue" | "guess";
export type Level = "observe" | "balanced" | "strict";

export interface Limits {
  role?: string;
  values?: string[];
  domains?: string[];
  max?: number;
  max_per_day?: number;
}

/** A tool's table in the configuration file. */
export interface Rule {
  effect?: string;
  origin?: string;
  trusted?: boolean;
  trusted_fields?: string[];
  always_ask?: boolean;
  always_allow?: boolean;
  approver?: string;
  arguments?: Record<string, Limits>;
}

export interface Argument {
  name: string;
  role: string;
  basis: Basis;
  default_role: string;
  default_basis: Basis;
  amounts: { median: number; largest: number; max: number; max_per_day: number } | null;
}

export interface StoredCall {
  user: string;
  conversation: string;
  turn_id: string;
  at: string;
  tool: string;
  arguments: string;
  outcome: "passed" | "held" | "would_hold";
  rule: string | null;
  findings: Finding[];
}

export interface Tool {
  name: string;
  description: string;
  effect: string;
  basis: Basis;
  default_effect: string;
  default_basis: Basis;
  arguments: Argument[];
  result_fields: { name: string; holds: number }[];
  rule: Rule;
  calls: number;
  held: number;
  would_hold: number;
  caused_holds: number;
  gave_orders: boolean;
  examples: StoredCall[];
  first_seen: string | null;
  last_change: { at: string; before: string; after: string } | null;
}

export interface Coverage {
  calls: number;
  conversations: number;
  partial: boolean;
}

export interface Inventory extends Coverage {
  level: Level;
  approver: "user" | "reviewer";
  reviewed: string[];
  tools: Tool[];
}

export interface TriedCall extends StoredCall {
  now: "passed" | "held";
  was_rejected: boolean;
}

export interface Trial extends Coverage {
  newly_held: number;
  newly_passed: number;
  still_held: number;
  changes: TriedCall[];
  holds: TriedCall[];
  toml: string;
}

export const linkToTool = (name: string) => `#/tools/tool?name=${encodeURIComponent(name)}`;

const REST_PER_WORK = 10;

/** A replay is costly, so before the same one runs again the server rests ten times as long. */
export function useReplay<T>(key: string, load: () => Promise<T>): Resource<T> {
  const last = useRef({ key: "", restsUntil: 0 });
  return useLoaded(key, async () => {
    const pause = last.current.key === key ? last.current.restsUntil - Date.now() : 0;
    if (pause > 0) await new Promise((wake) => setTimeout(wake, pause));
    const start = Date.now();
    const result = await load();
    last.current = { key, restsUntil: Date.now() + REST_PER_WORK * (Date.now() - start) };
    return result;
  });
}

export const levels = words({
  observe: ["Observe", "观察"],
  balanced: ["Balanced", "均衡"],
  strict: ["Strict", "严格"],
});

export const bases = words({
  policy: ["from policy", "来自策略"],
  catalogue: ["from the catalogue", "来自内置目录"],
  guess: ["guessed", "推测"],
});

export const effects = words({
  read: ["Reads", "读取"],
  fetch: ["Contacts a website", "访问网站"],
  write: ["Makes a private change", "内部修改"],
  send: ["Sends or publishes", "发送或发布"],
  pay: ["Pays or orders", "付款或下单"],
  delete: ["Deletes or cancels", "删除或取消"],
  grant: ["Gives access", "授予权限"],
  run: ["Runs a command", "运行命令"],
  answer: ["Only carries the answer", "仅承载回答"],
  unknown: ["Unknown", "未知"],
});

export const argumentRoles = words({
  destination: ["Destination", "接收方"],
  object: ["Object", "操作对象"],
  amount: ["Amount", "数额"],
  content: ["Content", "内容"],
  setting: ["Setting", "设置项"],
  command: ["Shell command", "命令行"],
  code: ["Code", "代码"],
  sql: ["SQL", "SQL 语句"],
  patch: ["Patch", "补丁"],
  script: ["Script that calls tools", "调用工具的脚本"],
  verb: ["Names the action", "动作名称"],
  tool: ["Names another tool", "另一工具的名称"],
  arguments: ["That tool's arguments", "该工具的参数"],
});
