import { Bell, Check } from "lucide-preact";
import { change, withQuery } from "../lib/api";
import { useList } from "../lib/resource";
import { linkTo } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { Button } from "../ui/controls";
import { Whose } from "../ui/labels";
import { Listed } from "../ui/states";
import { Text, Time } from "../ui/Text";
import { report } from "../ui/toast";

const t = words({
  title: ["Alerts", "警报"],
  acknowledge: ["Acknowledge", "知道了"],
  acknowledged: ["Acknowledged.", "已标记为已读。"],
  open: ["Look into it", "查看详情"],
});

const kinds = words({
  repeated_change: [
    "A memory changed several times in a short while",
    "一条记忆在短时间内多次变动",
  ],
  foreign_overwrite: ["Someone other than the user overwrote a memory", "记忆被用户以外的人覆盖"],
  executable_wording: ["A write was worded like an instruction", "写入的内容带有指令式措辞"],
  broken_anchor: ["A record doesn't match its anchor", "有记录与其锚点不符"],
});

interface Alert {
  id: string;
  user: string | null;
  kind: string;
  subject: string | null;
  summary: string;
  details: { key?: string | null };
  created_at: string;
}

function Row({ alert }: { alert: Alert }) {
  const href = linkTo(alert.subject ?? "");
  const acknowledge = () =>
    report(change("POST", `/alerts/${alert.id}/acknowledge`, {}), t.acknowledged);
  return (
    <li class="row alert">
      <span class={`emblem tone-${alert.kind === "broken_anchor" ? "danger" : "untrusted"}`}>
        <Bell aria-hidden />
      </span>
      <div class="grow">
        <b title={alert.summary}>{named(kinds, alert.kind, alert.summary)}</b>
        <p class="meta">
          {alert.details.key && <Text>{`${alert.details.key} · `}</Text>}
          <Time at={alert.created_at} />
          {href && " · "}
          {href && <a href={href}>{t.open}</a>} <Whose user={alert.user} />
        </p>
      </div>
      <Button icon={Check} onClick={acknowledge}>
        {t.acknowledge}
      </Button>
    </li>
  );
}

export function Alerts() {
  const path = withQuery("/alerts", { user: useViewer().user, status: "open" });
  const list = useList<Alert>(path, "alerts", 3);
  if (list.data?.length === 0) return null;
  return (
    <section class="stack tight" aria-label={t.title}>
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
