import { Eye, Lightbulb, UserX } from "lucide-preact";
import { callRules } from "../approvals/model";
import { Verification } from "../audit/Verification";
import { withQuery } from "../lib/api";
import { duration, percent } from "../lib/format";
import { useResource } from "../lib/resource";
import { useQuery } from "../lib/route";
import { seesText, useViewer } from "../lib/viewer";
import { named, plural, words } from "../lib/words";
import { memoryRules } from "../memories/model";
import { Callout, Segments } from "../ui/controls";
import { namespaces } from "../ui/labels";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { Text } from "../ui/Text";
import { Alerts } from "./Alerts";
import { Bar, Columns, Legend } from "./charts";
import type { Figures, Stats } from "./model";

const t = words({
  title: ["Overview", "概览"],
  lead: [
    "What Seamline held, and what people made of it.",
    "Seamline 拦下了什么，人们又是如何决定的。",
  ],
  period: ["Period", "时间范围"],
  days: [(n: number) => `${n} days`, (n: number) => `${n} 天`],
  heldCalls: ["Calls held", "拦下的调用"],
  wouldHold: ["Would be held", "本应拦下的调用"],
  observes: [
    "The gate only observes. Calls that it would hold are recorded, and then run.",
    "闸门目前只观察：本应拦下的调用会被记录，但照常执行。",
  ],
  toTools: ["Go through the tools", "逐一检查工具"],
  noUser: ["No such user", "没有这个用户"],
  noUserText: [
    "Nothing is stored under this name. Names must match to the letter.",
    "没有以这个名称保存的任何内容。名称必须完全一致。",
  ],
  zone: [(zone: string) => `Days in ${zone}`, (zone: string) => `按 ${zone} 分日`],
  byTool: ["By tool", "按工具"],
  held: [(n: number) => `${n} held`, (n: number) => `${n} 次已拦下`],
  observed: [(n: number) => `${n} would be held`, (n: number) => `${n} 次本应拦下`],
  heldOverwrites: ["Overwrites held", "拦下的覆盖"],
  outOf: [(n: string) => `of ${n} attempted`, (n: string) => `共尝试 ${n} 次`],
  corrected: ["Corrected or undone", "被更正或撤回"],
  ofWrites: [(n: string) => `of ${n} proposed to memory`, (n: string) => `共提议写入 ${n} 次`],
  alerts: ["Open alerts", "未处理的警报"],
  unread: ["not yet acknowledged", "尚未标记为已读"],
  calls: ["Calls with side effects", "有副作用的调用"],
  writes: ["Writes to memory", "记忆写入"],
  wait: [(time: string) => `median wait ${time}`, (time: string) => `等待中位数 ${time}`],
  byRule: ["By rule", "按规则"],
  byNamespace: ["By namespace", "按命名空间"],
  others: ["Others", "其他"],
  nothing: ["Nothing in this period.", "这段时间没有记录。"],
  approved: [(share: string) => `${share} approved`, (share: string) => `批准率 ${share}`],
  overwrites: [(n: number) => plural(n, "overwrite"), (n: number) => `覆盖 ${n}`],
  fixes: [(n: number) => `${n} corrected or undone`, (n: number) => `更正或撤回 ${n}`],
  needless: [
    (rule: string, yes: number, all: number) =>
      `People approved ${yes} of ${all} holds by the rule ${rule}. It may be asking more than it needs to.`,
    (rule: string, yes: number, all: number) =>
      `规则 ${rule} 拦下的 ${all} 项中有 ${yes} 项被批准，它也许问得太多了。`,
  ],
});

const waitOf = ({ median_wait_seconds: wait }: Figures) =>
  wait === null ? "" : t.wait(duration(wait));

const fixesOf = ({ corrected, undone }: Figures) => corrected + undone;

const holdsOf = ({ held, would_hold }: Figures) => [
  held > 0 && t.held(held),
  would_hold > 0 && t.observed(would_hold),
];

/** The browser's present one, in minutes east. */
const utcOffset = () => -new Date().getTimezoneOffset();

function zoneName(): string {
  const minutes = Math.abs(utcOffset());
  if (minutes === 0) return "UTC";
  const rest = minutes % 60 === 0 ? "" : `:${String(minutes % 60).padStart(2, "0")}`;
  return `UTC${utcOffset() < 0 ? "−" : "+"}${Math.floor(minutes / 60)}${rest}`;
}

function Tile({ name, value, note }: { name: string; value: number; note: string }) {
  return (
    <div class="card">
      <dt class="label">{name}</dt>
      <dd class="figure">{value.toLocaleString()}</dd>
      <dd class="meta">{note}</dd>
    </div>
  );
}

function Daily({ stats, kind }: { stats: Stats; kind: "calls" | "writes" }) {
  return (
    <section class="card stack">
      <div class="row">
        <h2>{t[kind]}</h2>
        <span class="meta push">
          {[waitOf(stats[kind]), t.zone(zoneName())].filter(Boolean).join(" · ")}
        </span>
      </div>
      <Columns days={stats.days.map((one) => ({ day: one.day, figures: one[kind] }))} />
      <Legend of={stats[kind]} />
    </section>
  );
}

interface Share {
  name: string;
  notes: (string | false)[];
  figures: Figures;
}

function Breakdown({ title, shares }: { title: string; shares: Share[] }) {
  const most = Math.max(1, ...shares.map(({ figures }) => figures.attempted));
  return (
    <section class="card stack">
      <h2>{title}</h2>
      {shares.length === 0 && <p class="lead">{t.nothing}</p>}
      {shares
        .toSorted((a, b) => b.figures.attempted - a.figures.attempted)
        .map(({ name, notes, figures }) => (
          <div class="share">
            <Text>{name}</Text>
            <b>{figures.attempted.toLocaleString()}</b>
            <Bar of={figures} most={most} />
            <p class="meta">{[...notes, waitOf(figures)].filter(Boolean).join(" · ")}</p>
          </div>
        ))}
    </section>
  );
}

function Report({ stats }: { stats: Stats }) {
  const { calls, writes, overwrites } = stats;
  const { role } = useViewer();
  // A rule's name matters only to those who can change policy.
  const isTuner = role !== "user";
  const byRule = stats.rules.map((one): Share => {
    const decided = one.approved + one.rejected;
    return {
      name: named(one.kind === "call" ? callRules : memoryRules, one.rule),
      notes: [
        isTuner && one.rule,
        one.would_hold > 0 && t.observed(one.would_hold),
        decided > 0 && t.approved(percent(one.approved / decided)),
      ],
      figures: one,
    };
  });
  const byNamespace = stats.namespaces.map((one): Share => ({
    name: one.namespace === null ? t.others : named(namespaces, one.namespace),
    notes: [
      one.overwrites.attempted > 0 && t.overwrites(one.overwrites.attempted),
      fixesOf(one.writes) > 0 && t.fixes(fixesOf(one.writes)),
    ],
    figures: one.writes,
  }));
  const byTool = stats.tools.map((one): Share => ({
    name: one.tool ?? t.others,
    notes: holdsOf(one),
    figures: one,
  }));
  const observes = stats.level === "observe";
  const showsObserved = observes || calls.would_hold > 0;
  if (!stats.user_known && role === "admin") {
    return <Empty icon={UserX} title={t.noUser} text={t.noUserText} />;
  }
  return (
    <>
      {observes && (
        <Callout tone="untrusted" icon={Eye}>
          {t.observes} {role === "admin" && <a href="#/tools">{t.toTools}</a>}
        </Callout>
      )}
      <dl class={showsObserved ? "tiles five" : "tiles"}>
        {showsObserved && (
          <Tile
            name={t.wouldHold}
            value={calls.would_hold}
            note={t.outOf(calls.attempted.toLocaleString())}
          />
        )}
        <Tile
          name={t.heldCalls}
          value={calls.held}
          note={t.outOf(calls.attempted.toLocaleString())}
        />
        <Tile
          name={t.heldOverwrites}
          value={overwrites.held}
          note={t.outOf(overwrites.attempted.toLocaleString())}
        />
        <Tile
          name={t.corrected}
          value={fixesOf(writes)}
          note={t.ofWrites(writes.attempted.toLocaleString())}
        />
        <Tile name={t.alerts} value={stats.open_alerts} note={t.unread} />
      </dl>
      {seesText(role) ? <Alerts /> : <Verification />}
      {isTuner &&
        stats.nearly_always_approved.map(({ rule, approved, decided }) => (
          <Callout tone="accent" icon={Lightbulb}>
            {t.needless(rule, approved, decided)}
          </Callout>
        ))}
      <div class="halves">
        <Daily stats={stats} kind="calls" />
        <Daily stats={stats} kind="writes" />
        <Breakdown title={t.byRule} shares={byRule} />
        <Breakdown title={t.byTool} shares={byTool} />
        <Breakdown title={t.byNamespace} shares={byNamespace} />
      </div>
    </>
  );
}

export function Overview() {
  const { user } = useViewer();
  const [days, setDays] = useQuery("days", "7");
  const stats = useResource<Stats>(withQuery("/stats", { user, days, utc_offset: utcOffset() }));
  const periods = [7, 30, 90].map((n): [string, string] => [String(n), t.days(n)]);
  return (
    <Page
      title={t.title}
      lead={t.lead}
      actions={<Segments label={t.period} value={days} onChange={setDays} options={periods} />}
    >
      <Loaded from={stats}>{(loaded) => <Report stats={loaded} />}</Loaded>
    </Page>
  );
}
