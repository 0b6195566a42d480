import { Download, SearchX } from "lucide-preact";
import { download, withQuery } from "../lib/api";
import { useList, useSettled } from "../lib/resource";
import { useQuery } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { Button, Checkbox, SearchBox, Select } from "../ui/controls";
import { statuses } from "../ui/labels";
import { Page } from "../ui/Page";
import { Empty, Listed } from "../ui/states";
import { report } from "../ui/toast";
import { Event } from "./Event";
import { type AuditEvent, outcomes } from "./model";
import { searchFor } from "./search";
import { Verification } from "./Verification";

const t = words({
  title: ["Audit log", "审计日志"],
  lead: [
    "Every decision and change, in a chain that shows tampering.",
    "每一次决定和改动都记在一条可察觉篡改的链上。",
  ],
  search: ["Search the log", "搜索日志"],
  action: ["Kind", "类别"],
  anyAction: ["All kinds", "全部类别"],
  outcome: ["Outcome", "结果"],
  anyOutcome: ["Any outcome", "全部结果"],
  export: [(format: string) => `Export ${format}`, (format: string) => `导出 ${format}`],
  onlyEdited: ["Only edited entries", "只看被改动的记录"],
  none: ["No entry matches", "没有符合条件的记录"],
});

const groups = words({
  "memory.": ["Memories", "记忆"],
  "call.": ["Calls", "调用"],
  "approval.": ["Approvals", "审批"],
  "history.": ["Conversations", "对话"],
  "incident.": ["Revocations", "撤销"],
  "alert.": ["Alerts", "警报"],
  "grant.": ["Grants", "授权"],
  "sign_in.": ["Sign-ins", "登录"],
  "token.": ["Tokens", "令牌"],
});

const OUTCOMES = ["applied", "pending", "held", "approved", "rejected", "blocked"] as const;

export function Audit() {
  const [q, setSearch] = useQuery("q");
  const [action, setAction] = useQuery("action");
  const [outcome, setOutcome] = useQuery("outcome");
  const [intact, setIntact] = useQuery("intact");
  const query = { user: useViewer().user, ...searchFor(useSettled(q)), action, outcome, intact };
  const list = useList<AuditEvent>(withQuery("/audit", query), "events", 50);
  const edited = list.data?.filter((event) => !event.intact).length ?? 0;
  const exports = ["csv", "jsonl"].map((format) => (
    <Button
      icon={Download}
      onClick={() =>
        report(download(withQuery("/audit/export", { ...query, format }), `audit.${format}`))
      }
    >
      {t.export(format.toUpperCase())}
    </Button>
  ));
  return (
    <Page title={t.title} lead={t.lead} actions={exports}>
      <Verification edited={edited} />
      <div class="toolbar">
        <SearchBox label={t.search} value={q} onChange={setSearch} />
        <Select
          label={t.action}
          value={action}
          onChange={setAction}
          options={[["", t.anyAction], ...Object.entries(groups)]}
        />
        <Select
          label={t.outcome}
          value={outcome}
          onChange={setOutcome}
          options={[
            ["", t.anyOutcome],
            ...OUTCOMES.map((one): [string, string] => [one, named(outcomes, one, statuses[one])]),
          ]}
        />
        {(edited > 0 || intact) && (
          <Checkbox
            label={t.onlyEdited}
            checked={intact === "false"}
            onChange={(on) => setIntact(on ? "false" : "")}
          />
        )}
      </div>
      <Listed from={list} empty={<Empty icon={SearchX} title={t.none} />}>
        {(events) => (
          <div class="card rows">
            {events.map((event) => (
              <Event key={event.position} event={event} />
            ))}
          </div>
        )}
      </Listed>
    </Page>
  );
}
