import { Eye, FileCog, Info } from "lucide-preact";
import { ask, withQuery } from "../lib/api";
import type { Route } from "../lib/route";
import { Store, useStore } from "../lib/store";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Button, Callout, Segments } from "../ui/controls";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { type Corrections, useCorrections, useTrial } from "./draft";
import { type Inventory, levels, useReplay } from "./model";
import { ToolDetails } from "./ToolDetails";
import { ToolCounts, ToolList } from "./ToolList";
import { TrialBar, TrialReport } from "./Trial";

const t = words({
  title: ["Tools", "工具"],
  lead: [
    "What the gate takes each tool for. Correct it, and see which past calls that would change.",
    "闸门如何理解每个工具。你可以更正，并查看过去哪些调用的结果会因此改变。",
  ],
  policy: ["Try the policy", "试用策略"],
  policyLead: [
    "Past calls, judged again and compared with the verdicts that they got. It can't show what the model would have done next.",
    "重新判定过去的调用，并与当时的结果比较。它无法显示模型接下来会怎么做。",
  ],
  period: ["Period", "时间范围"],
  days: [(n: number) => plural(n, "day"), (n: number) => `${n} 天`],
  observes: [
    "The gate only observes. Calls that it would hold are recorded, and then run.",
    "闸门目前只观察：本应拦下的调用会被记录，但照常执行。",
  ],
  covers: [
    (level: string, calls: number, chats: number) =>
      `Level in force: ${level}. ${plural(calls, "call")} in ${plural(chats, "conversation")}.`,
    (level: string, calls: number, chats: number) =>
      `当前级别：${level}。${chats} 段对话，共 ${calls} 次调用。`,
  ],
  partial: [
    "Only the newest 2,000 conversations are counted. The command line reads them all.",
    "仅统计最近的 2,000 段对话。命令行会读取全部对话。",
  ],
  oneUser: [
    "Only one user's calls are counted. The policy applies to everyone.",
    "仅统计一位用户的调用，但策略对所有人生效。",
  ],
});

const PERIODS = [1, 7, 30, 90];
const PERIOD_KEY = "seamline.tools-period";
// It spans the list, each tool and the trial, and so belongs to the tab like the corrections.
const period = new Store(
  PERIODS.find((n) => n === Number(sessionStorage.getItem(PERIOD_KEY))) ?? 30,
);
period.subscribe(() => sessionStorage.setItem(PERIOD_KEY, String(period.value)));

interface ViewProps {
  inventory: Inventory;
  corrections: Corrections;
}

function Policy({ inventory, corrections }: ViewProps) {
  const trial = useTrial(corrections, useStore(period));
  return <TrialReport {...{ inventory, corrections, trial }} />;
}

function Progress({ corrections }: { corrections: Corrections }) {
  return <TrialBar corrections={corrections} trial={useTrial(corrections, useStore(period))} />;
}

function View({ inventory, id, name }: { inventory: Inventory; id: string; name: string | null }) {
  const corrections = useCorrections(inventory);
  const { user } = useViewer();
  const { level, calls, conversations, partial, tools } = inventory;
  return (
    <>
      {!id && level === "observe" && (
        <Callout tone="untrusted" icon={Eye}>
          {t.observes}
        </Callout>
      )}
      {(partial || user !== null) && (
        <Callout icon={Info}>{partial ? t.partial : t.oneUser}</Callout>
      )}
      {name === null && <p class="meta">{t.covers(levels[level], calls, conversations)}</p>}
      {id === "policy" ? (
        <Policy inventory={inventory} corrections={corrections} />
      ) : name === null ? (
        <ToolList tools={tools} corrections={corrections} />
      ) : (
        <ToolDetails key={name} {...{ name, inventory, corrections }} />
      )}
      {id !== "policy" && corrections.rules.size > 0 && <Progress corrections={corrections} />}
    </>
  );
}

export function Tools({ id, query }: Route) {
  const days = useStore(period);
  const path = withQuery("/tools", { user: useViewer().user, days });
  const inventory = useReplay(path, () => ask<Inventory>(path));
  const name = id === "tool" ? query.get("name") : null;
  const tool = inventory.data?.tools.find((one) => one.name === name);
  const counts = tool && (
    <div class="row">
      <ToolCounts tool={tool} />
    </div>
  );
  const actions = (
    <>
      <Segments
        label={t.period}
        value={String(days)}
        onChange={(chosen) => period.set(Number(chosen))}
        options={PERIODS.map((n) => [String(n), t.days(n)])}
      />
      {!id && (
        <Button icon={FileCog} href="#/tools/policy">
          {t.policy}
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={name ?? (id === "policy" ? t.policy : t.title)}
      lead={name !== null ? counts : id === "policy" ? t.policyLead : t.lead}
      back={id ? ["tools", t.title] : undefined}
      actions={actions}
    >
      <Loaded from={inventory}>
        {(loaded) => <View inventory={loaded} id={id} name={name} />}
      </Loaded>
    </Page>
  );
}
