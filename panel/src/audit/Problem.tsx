import { words } from "../lib/words";
import { Particulars } from "../ui/states";

const t = words({
  entry: [
    (n: string) => `Entry ${n} of an audit chain was edited.`,
    (n: string) => `某条审计链的第 ${n} 条记录被改动过。`,
  ],
  gap: [
    (n: string) => `What came before entry ${n} of an audit chain was removed or replaced.`,
    (n: string) => `某条审计链中，第 ${n} 条之前的记录被删除或替换。`,
  ],
  cut: [
    (n: string) =>
      `An audit chain was cut at entry ${n} or before, or an older database was put back.`,
    (n: string) => `某条审计链在第 ${n} 条或更早处被截断，或者数据库被换成了旧的。`,
  ],
  removed: [
    (id: string) => `The record ${id} was removed.`,
    (id: string) => `记录 ${id} 被删除了。`,
  ],
  edited: [
    (id: string) => `The record ${id} was tampered with.`,
    (id: string) => `记录 ${id} 被改动过。`,
  ],
});

const PATTERNS: [keyof typeof t, RegExp][] = [
  ["entry", /: entry (\d+) was edited$/],
  ["gap", /before entry (\d+) was removed/],
  ["cut", /: entry (\d+) is gone/],
  ["removed", /^(\w+) is in the audit log, but/],
  ["edited", /\b((?:mem|apr|cnv|grt|tok|alr|snp)_\w+)/],
];

/** What a check found, in the panel's words, and where its record can be seen. */
export function readProblem(problem: string): { text?: string; href?: string } {
  for (const [kind, pattern] of PATTERNS) {
    const which = pattern.exec(problem)?.[1];
    if (!which) continue;
    const text = t[kind](which);
    if (kind === "entry") return { text, href: "#/audit?intact=false" };
    if (kind === "gap" || kind === "cut") return { text };
    // A record that was tampered with is never shown, but the log has what it held.
    return {
      text,
      href:
        which.startsWith("cnv_") && kind === "edited"
          ? `#/conversations/${which}`
          : `#/audit?q=${which}`,
    };
  }
  return {};
}

export function Problem({ children }: { children: string }) {
  const { text, href } = readProblem(children);
  if (!text) return <Particulars>{children}</Particulars>;
  return (
    <p class="meta problem" title={children}>
      {href ? <a href={href}>{text}</a> : text}
    </p>
  );
}
