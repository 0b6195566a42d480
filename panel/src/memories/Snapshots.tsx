import { ArrowRight, Camera, Equal, TriangleAlert } from "lucide-preact";
import { actions } from "../audit/model";
import { change, withQuery } from "../lib/api";
import { fullTime } from "../lib/format";
import { useList, useResource } from "../lib/resource";
import { linkTo, useQuery } from "../lib/route";
import { named, plural, words } from "../lib/words";
import { ForOneUser } from "../shell/UserPicker";
import { Badge, Button, Callout, Select } from "../ui/controls";
import { Actor } from "../ui/labels";
import { Empty, Listed, Loaded } from "../ui/states";
import { Text, Time } from "../ui/Text";
import { report } from "../ui/toast";
import { trusts, type Trust } from "../ui/trust";
import { type Change, Changes } from "./Changes";
import { MemorySection } from "./Section";

const t = words({
  take: ["Take a snapshot", "创建快照"],
  taken: ["Snapshot taken.", "快照已创建。"],
  from: ["Compare from", "对比起点"],
  to: ["Compare to", "对比终点"],
  now: ["Now", "现在"],
  none: ["No snapshots yet", "还没有快照"],
  noneText: [
    "One is taken each day. Compare any two to see what changed, and who changed it.",
    "每天会自动创建一个。对比任意两个，就能看到什么变了、是谁改的。",
  ],
  same: ["Nothing changed between these two", "两者之间没有变化"],
  foreign: ["Not made by the user", "并非用户本人所改"],
  pinned: ["Now always recalled", "改为始终想起"],
  unpinned: ["No longer always recalled", "不再始终想起"],
  expires: [(time: string) => `Now expires on ${time}`, (time: string) => `改为 ${time} 过期`],
  lasts: ["No longer expires", "不再过期"],
  trust: [(trust: string) => `Trust is now: ${trust}`, (trust: string) => `可信度变为：${trust}`],
  key: [(key: string) => `Now named ${key}`, (key: string) => `名称变为 ${key}`],
  approvedBy: ["approved by ", "批准人："],
  chat: ["see the chat", "查看对话"],
  unrecorded: ["The log doesn't say who did this.", "日志中没有记录是谁改的。"],
  foreignCount: [
    (n: number) => `${plural(n, "change")} that the user didn't make.`,
    (n: number) => `有 ${n} 处改动不是用户本人做的。`,
  ],
});

const causes = words({
  daily: ["daily", "每日"],
  manual: ["by hand", "手动"],
  import: ["before an import", "导入前"],
});

const kinds = words({
  added: ["Added", "新增"],
  changed: ["Changed", "已修改"],
  removed: ["Removed", "已删除"],
  expired: ["Expired", "已过期"],
  changed_back: ["Changed, then changed back", "改过又改回"],
  confirmed: ["Confirmed", "已确认"],
  adjusted: ["Settings changed", "设置已更改"],
});

interface Snapshot {
  id: string;
  cause: string;
  taken_at: string;
}

interface Step {
  changed_at: string;
  action: string | null;
  changed_by: string | null;
  approved_by: string | null;
  conversation: string | null;
}

interface Difference extends Change {
  change: string;
  by_user: boolean;
  settings: {
    trust?: Trust;
    key?: string | null;
    always_recalled?: boolean;
    expires_at?: string | null;
  };
  steps: Step[];
}

interface Comparison {
  not_by_user: number;
  changes: Difference[];
}

function settingsOf({
  trust,
  key,
  always_recalled: isPinned,
  expires_at: expiry,
}: Difference["settings"]) {
  return [
    trust && t.trust(trusts[trust]),
    key && t.key(key),
    isPinned !== undefined && (isPinned ? t.pinned : t.unpinned),
    expiry !== undefined && (expiry ? t.expires(fullTime(expiry)) : t.lasts),
  ]
    .filter(Boolean)
    .join(" · ");
}

function StepLine({ step }: { step: Step }) {
  if (!step.action || !step.changed_by) return <p>{t.unrecorded}</p>;
  return (
    <p>
      {named(actions, step.action)} · <Actor label={step.changed_by} />
      {step.approved_by && ` · ${t.approvedBy}`}
      {step.approved_by && <Actor label={step.approved_by} />} · <Time at={step.changed_at} />
      {step.conversation && " · "}
      {step.conversation && <a href={linkTo(step.conversation)}>{t.chat}</a>}
    </p>
  );
}

function Account({ settings, steps, by_user: isOwn }: Difference) {
  return (
    <div class="meta">
      <Text>{settingsOf(settings)}</Text>
      {steps.map((step) => (
        <StepLine step={step} />
      ))}
      {steps.length === 0 && !isOwn && <p>{t.unrecorded}</p>}
    </div>
  );
}

function Compared({ path }: { path: string }) {
  return (
    <Loaded from={useResource<Comparison>(path)}>
      {({ not_by_user: foreign, changes }) => (
        <>
          {foreign > 0 && (
            <Callout tone="untrusted" icon={TriangleAlert}>
              {t.foreignCount(foreign)}
            </Callout>
          )}
          <Changes
            of={changes.toSorted((a, b) => Number(a.by_user) - Number(b.by_user))}
            empty={<Empty icon={Equal} title={t.same} />}
            footnote={(one) => <Account {...one} />}
            remark={(one) => (
              <span class="push row">
                {!one.by_user && <Badge tone="untrusted">{t.foreign}</Badge>}
                <Badge>{named(kinds, one.change)}</Badge>
              </span>
            )}
          />
        </>
      )}
    </Loaded>
  );
}

function SnapshotsOf({ user }: { user: string }) {
  const list = useList<Snapshot>(withQuery("/snapshots", { user }), "snapshots", 1000);
  const [picked, setFrom] = useQuery("from");
  const [pickedEnd, setTo] = useQuery("to");
  // The address may name another user's snapshots.
  const known = (id: string) => (list.data?.some((one) => one.id === id) ? id : "");
  const from = known(picked) || (list.data?.[0]?.id ?? "");
  const to = known(pickedEnd);
  const options = (list.data ?? []).map(({ id, taken_at: at, cause }): [string, string] => [
    id,
    `${fullTime(at)} · ${named(causes, cause)}`,
  ]);
  const take = (
    <Button icon={Camera} onClick={() => report(change("POST", "/snapshots", { user }), t.taken)}>
      {t.take}
    </Button>
  );
  return (
    <Listed
      from={list}
      empty={
        <Empty icon={Camera} title={t.none} text={t.noneText}>
          {take}
        </Empty>
      }
    >
      {() => (
        <>
          <div class="toolbar">
            <Select label={t.from} value={from} onChange={setFrom} options={options} />
            <ArrowRight aria-hidden />
            <Select label={t.to} value={to} onChange={setTo} options={[["", t.now], ...options]} />
            <span class="push">{take}</span>
          </div>
          <Compared path={withQuery("/memory-diff", { user, from, to })} />
        </>
      )}
    </Listed>
  );
}

export function Snapshots() {
  return (
    <MemorySection>
      <ForOneUser>{(user) => <SnapshotsOf key={user} user={user} />}</ForOneUser>
    </MemorySection>
  );
}
