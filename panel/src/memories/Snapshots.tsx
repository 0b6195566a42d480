import { ArrowRight, Camera, Equal, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { change, withQuery } from "../lib/api";
import { fullTime } from "../lib/format";
import { useList, useResource } from "../lib/resource";
import { named, plural, words } from "../lib/words";
import { ForOneUser } from "../shell/UserPicker";
import { Badge, Button, Callout, Select } from "../ui/controls";
import { Empty, Listed, Loaded } from "../ui/states";
import { report } from "../ui/toast";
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
});

interface Snapshot {
  id: string;
  cause: string;
  taken_at: string;
}

interface Comparison {
  not_by_user: number;
  changes: (Change & { change: string; by_user: boolean })[];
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
  const [picked, setFrom] = useState("");
  const [to, setTo] = useState("");
  const from = picked || (list.data?.[0]?.id ?? "");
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
