import { Bell, Check } from "lucide-preact";
import { readProblem } from "../audit/Problem";
import { change, withQuery } from "../lib/api";
import { useList } from "../lib/resource";
import { linkTo, linkToTurn } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { DefinitionChange } from "../tools/DefinitionChange";
import { linkToTool } from "../tools/model";
import { Button } from "../ui/controls";
import { Actor, Whose } from "../ui/labels";
import { Listed } from "../ui/states";
import { Text, Time } from "../ui/Text";
import { report } from "../ui/toast";
import { alertKinds } from "./model";

const t = words({
  title: ["Alerts", "警报"],
  acknowledge: ["Acknowledge", "知道了"],
  acknowledged: ["Acknowledged.", "已标记为已读。"],
  open: ["Look into it", "查看详情"],
});

interface Alert {
  id: string;
  user: string | null;
  kind: string;
  subject: string | null;
  summary: string;
  details: {
    key?: string | null;
    words?: string;
    turn_id?: string;
    changed_by?: string;
    problem?: string;
    tool?: string;
    before?: string;
    after?: string;
  };
  created_at: string;
}

function ChangedTool({ tool = "", before, after }: Alert["details"]) {
  const name = (
    <code>
      <Text>{tool}</Text>
    </code>
  );
  return (
    <>
      {useViewer().role === "admin" ? <a href={linkToTool(tool)}>{name}</a> : name}
      <DefinitionChange before={before} after={after} />
    </>
  );
}

function Row({ alert }: { alert: Alert }) {
  const { key, words: quoted, turn_id: turn, changed_by: actor } = alert.details;
  const problem = readProblem(alert.details.problem ?? "");
  const subject = turn ? linkToTurn(alert.subject ?? "", turn) : linkTo(alert.subject ?? "");
  const href = alert.user === null ? (problem.href ?? "#/audit") : subject;
  const mark = (action: string) => change("POST", `/alerts/${alert.id}/${action}`, {});
  const acknowledge = () => report(mark("acknowledge"), t.acknowledged, () => mark("reopen"));
  return (
    <li class="row alert">
      <span class={`emblem tone-${alert.kind === "broken_anchor" ? "danger" : "untrusted"}`}>
        <Bell aria-hidden />
      </span>
      <div class="grow">
        <b>{named(alertKinds, alert.kind, alert.summary)}</b>
        <p class="meta">
          {key && <Text>{`${key} · `}</Text>}
          {quoted && <Text>{`“${quoted}” · `}</Text>}
          {problem.text && `${problem.text} · `}
          {actor && <Actor label={actor} />}
          {actor && " · "}
          <Time at={alert.created_at} />
          {href && " · "}
          {href && <a href={href}>{t.open}</a>} <Whose user={alert.user} />
        </p>
        {alert.kind === "changed_definition" && <ChangedTool {...alert.details} />}
      </div>
      <Button icon={Check} onClick={acknowledge}>
        {t.acknowledge}
      </Button>
    </li>
  );
}

export function Alerts() {
  const path = withQuery("/alerts", { user: useViewer().user, status: "open" });
  const list = useList<Alert>(path, "alerts", 5);
  if (list.data?.length === 0) return null;
  return (
    <section class="stack tight" aria-label={t.title}>
      <h2>{t.title}</h2>
      <Listed from={list} empty={null}>
        {(alerts) => (
          <ul class="card rows">
            {alerts.map((alert) => (
              <Row key={alert.id} alert={alert} />
            ))}
          </ul>
        )}
      </Listed>
    </section>
  );
}
