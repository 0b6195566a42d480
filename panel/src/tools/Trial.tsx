import { Copy, Undo2 } from "lucide-preact";
import { useRef } from "preact/hooks";
import { type Resource, usePaged } from "../lib/resource";
import { plural, words } from "../lib/words";
import { Badge, Button, Segments } from "../ui/controls";
import { Failure, Listed, Loading } from "../ui/states";
import { toast } from "../ui/toast";
import { CallRow } from "./Calls";
import { chooseLevel, type Corrections, discardDraft } from "./draft";
import { type Inventory, type Level, levels, type Trial, type TriedCall } from "./model";

const t = words({
  trying: ["Replaying past calls…", "正在重放过去的调用…"],
  corrected: [
    (n: number) => `${plural(n, "tool")} corrected, not yet in force.`,
    (n: number) => `已更正 ${n} 个工具，尚未生效。`,
  ],
  outcome: [
    (passed: number, held: number) => `${passed} more would pass, ${held} more would be held.`,
    (passed: number, held: number) => `将多放行 ${passed} 次，多拦下 ${held} 次。`,
  ],
  review: ["Review the policy", "查看策略"],
  level: ["Level", "级别"],
  discard: ["Discard corrections", "放弃更正"],
  newlyPassed: ["Would now pass", "将改为放行"],
  newlyHeld: ["Would now be held", "将改为拦下"],
  stillHeld: ["Would stay held", "仍会拦下"],
  passes: ["Passes", "放行"],
  held: ["Held", "拦下"],
  before: ["Before: ", "原先："],
  rejected: ["A person rejected it", "曾被人拒绝"],
  latest: [(n: number) => `The latest ${n} are listed.`, (n: number) => `仅列出最近 ${n} 次。`],
  toml: ["The policy", "策略"],
  inForce: ["This is the policy in force.", "这就是当前生效的策略。"],
  apply: [
    "Nothing changes until you put this in the configuration file, in place of its [gate] and [tools] tables, and reload the server.",
    "用它替换配置文件中的 [gate] 和 [tools] 表，再重新加载服务器，才会生效。",
  ],
  copy: ["Copy", "复制"],
  copied: ["Copied.", "已复制。"],
  selected: ["It is selected. Copy it with the keyboard.", "已选中，请用键盘复制。"],
});

interface TrialProps {
  corrections: Corrections;
  trial: Resource<Trial>;
}

/** Follows the owner from tool to tool while there are corrections. */
export function TrialBar({ corrections, trial: { data, error } }: TrialProps) {
  return (
    <div class="trial-bar card stack tight">
      <div class="row">
        <p class="grow" role="status">
          <b>{t.corrected(corrections.rules.size)}</b>{" "}
          {data ? t.outcome(data.newly_passed, data.newly_held) : !error && t.trying}
        </p>
        <Button kind="primary" href="#/tools/policy">
          {t.review}
        </Button>
      </div>
      <Failure error={error} />
    </div>
  );
}

function Verdicts({ title, count, calls }: { title: string; count: number; calls: TriedCall[] }) {
  const list = usePaged(calls, 5);
  if (count === 0) return null;
  return (
    <section class="stack tight" aria-label={title}>
      <h2>{title}</h2>
      {count > calls.length && <p class="meta">{t.latest(calls.length)}</p>}
      <Listed from={list} empty={null}>
        {(shown) => (
          <ul class="card rows">
            {shown.map((call) => (
              <CallRow call={call} rulePrefix={call.now === "passed" ? t.before : ""}>
                {call.was_rejected && <Badge tone="danger">{t.rejected}</Badge>}
                <Badge tone={call.now === "held" ? "danger" : "good"}>
                  {call.now === "held" ? t.held : t.passes}
                </Badge>
              </CallRow>
            ))}
          </ul>
        )}
      </Listed>
    </section>
  );
}

function PolicyText({ toml, isInForce }: { toml: string; isInForce: boolean }) {
  const text = useRef<HTMLPreElement>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(toml);
      toast(t.copied);
    } catch {
      // A page that isn't served over HTTPS or from loopback has no clipboard.
      if (text.current) getSelection()?.selectAllChildren(text.current);
      toast(t.selected);
    }
  };
  return (
    <section class="card stack" aria-label={t.toml}>
      <div class="row">
        <h2>{t.toml}</h2>
        <span class="push">
          <Button kind="primary" icon={Copy} onClick={() => void copy()}>
            {t.copy}
          </Button>
        </span>
      </div>
      <p class="lead">{isInForce ? t.inForce : t.apply}</p>
      <pre ref={text}>{toml}</pre>
    </section>
  );
}

export function TrialReport({
  corrections,
  trial,
  inventory,
}: TrialProps & { inventory: Inventory }) {
  const { data, error } = trial;
  const changed = (now: string) => data?.changes.filter((call) => call.now === now) ?? [];
  const groups: [string, number, TriedCall[]][] = data
    ? [
        [t.newlyPassed, data.newly_passed, changed("passed")],
        [t.newlyHeld, data.newly_held, changed("held")],
        [t.stillHeld, data.still_held, data.holds],
      ]
    : [];
  return (
    <>
      <div class="toolbar">
        <Segments
          label={t.level}
          value={corrections.level}
          options={Object.entries(levels)}
          onChange={(level) => chooseLevel(level as Level)}
        />
        {corrections.rules.size > 0 && (
          <Button kind="quiet" icon={Undo2} onClick={discardDraft}>
            {t.discard}
          </Button>
        )}
      </div>
      <Failure error={error} />
      {!data && !error && <Loading />}
      {data && (
        <>
          <dl class="tiles three">
            {groups.map(([title, count]) => (
              <div class="card">
                <dt class="label">{title}</dt>
                <dd class="figure">{count.toLocaleString()}</dd>
              </div>
            ))}
          </dl>
          <div class="halves trial">
            <div class="stack">
              {groups.map(([title, count, calls]) => (
                <Verdicts key={title} {...{ title, count, calls }} />
              ))}
            </div>
            <PolicyText
              toml={data.toml}
              isInForce={corrections.rules.size === 0 && corrections.level === inventory.level}
            />
          </div>
        </>
      )}
    </>
  );
}
