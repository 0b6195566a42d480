import { RefreshCw, Shield, ShieldAlert, ShieldCheck } from "lucide-preact";
import { change } from "../lib/api";
import { useAction, useResource } from "../lib/resource";
import { plural, words } from "../lib/words";
import { Button } from "../ui/controls";
import { Failure } from "../ui/states";
import { Time } from "../ui/Text";
import { Problem } from "./Problem";

const t = words({
  intact: ["The log verifies", "日志校验通过"],
  unchecked: ["The log hasn't been checked yet", "日志尚未校验"],
  edited: ["The log has been edited since it was checked", "日志在上次校验之后被改动过"],
  broken: [
    (n: number) => `The check found ${plural(n, "problem")}`,
    (n: number) => `校验发现 ${n} 个问题`,
  ],
  checked: [
    (n: number) => `${plural(n, "entry", "entries")} checked `,
    (n: number) => `共 ${n} 条记录，校验时间：`,
  ],
  later: [". Later ones wait for the next check.", "。之后的记录留待下次校验。"],
  checking: ["Checking the log…", "正在校验日志…"],
  check: ["Check now", "立即校验"],
});

interface Check {
  scope: "user" | "store";
  intact: boolean;
  checked_at: string;
  events: number;
  problem_count: number;
  problems: string[];
}

function verdictOf({ intact, scope, events, problem_count: problems }: Check, edited: number) {
  if (!intact) return ["danger", ShieldAlert, t.broken(problems)] as const;
  if (edited > 0) return ["danger", ShieldAlert, t.edited] as const;
  // A new store was last checked while it was empty, which says nothing of its log today.
  if (scope === "store" && events === 0) return ["neutral", Shield, t.unchecked] as const;
  return ["good", ShieldCheck, t.intact] as const;
}

/** `edited` counts the entries on screen that aren't intact. The last check may be older. */
export function Verification({ edited = 0 }: { edited?: number }) {
  const { data, error } = useResource<Check>("/verification");
  const action = useAction();
  if (!data && error) return <Failure error={error} />;
  if (!data) {
    return (
      <section class="card row verification tone-neutral" aria-busy>
        <h2>{t.checking}</h2>
      </section>
    );
  }
  const [tone, Icon, title] = verdictOf(data, edited);
  return (
    <section class={`card stack tight verification tone-${tone}`}>
      <div class="row">
        <Icon aria-hidden />
        <div class="grow">
          <h2>{title}</h2>
          <p class="meta" hidden={tone === "neutral"}>
            {t.checked(data.events)}
            <Time at={data.checked_at} />
            {data.scope === "store" && t.later}
          </p>
        </div>
        {data.scope === "store" && (
          <Button
            icon={RefreshCw}
            disabled={action.isBusy}
            onClick={() => action.run(() => change("POST", "/verification", {}))}
          >
            {t.check}
          </Button>
        )}
      </div>
      {data.problems.map((problem) => (
        <Problem>{problem}</Problem>
      ))}
      <Failure error={action.error} />
    </section>
  );
}
