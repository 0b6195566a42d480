import { Inbox } from "lucide-preact";
import { useState } from "preact/hooks";
import { change, withQuery } from "../lib/api";
import { useList, useResource } from "../lib/resource";
import type { Route } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Button, Checkbox, Segments } from "../ui/controls";
import { FormDialog, openDialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { Empty, Listed, Loaded } from "../ui/states";
import { toast, toastError } from "../ui/toast";
import { Item, ListedItem } from "./Item";
import type { Approval } from "./model";

const t = words({
  title: ["Approvals", "审批"],
  one: ["Request", "审批请求"],
  lead: [
    "Nothing that waits here happens until someone approves it.",
    "在有人批准之前，这里的请求都不会执行。",
  ],
  show: ["Show", "显示"],
  waiting: ["Waiting", "待决定"],
  all: ["All", "全部"],
  none: ["Nothing is waiting", "没有待决定的请求"],
  noneText: [
    "Held calls and changes to memories appear here as they happen.",
    "被拦下的调用和记忆修改会即时出现在这里。",
  ],
  select: ["Select", "选中"],
  selectAll: ["Select all", "全选"],
  selected: [(n: number) => `${n} selected`, (n: number) => `已选 ${n} 项`],
  approve: ["Approve", "批准"],
  reject: ["Reject", "拒绝"],
  approveTitle: [
    (n: number) => `Approve ${plural(n, "request")}?`,
    (n: number) => `批准 ${n} 项请求？`,
  ],
  rejectTitle: [
    (n: number) => `Reject ${plural(n, "request")}?`,
    (n: number) => `拒绝 ${n} 项请求？`,
  ],
  decided: [(n: number) => `${plural(n, "request")} decided.`, (n: number) => `已处理 ${n} 项。`],
  failed: [
    (n: number) => `${plural(n, "request")} couldn't be decided: `,
    (n: number) => `有 ${n} 项未能处理：`,
  ],
});

interface Decisions {
  decided: number;
  failed: number;
  results: { error: { message: string } | null }[];
}

function BulkDialog({ ids, decision }: { ids: string[]; decision: "approve" | "reject" }) {
  const decide = async (reason?: string) => {
    const { decided, failed, results } = await change<Decisions>("POST", "/decisions", {
      ids,
      decision,
      reason,
    });
    const error = results.find((result) => result.error)?.error;
    if (error) toastError(t.failed(failed) + error.message);
    else toast(t.decided(decided));
  };
  return (
    <FormDialog
      title={t[`${decision}Title`](ids.length)}
      action={t[decision]}
      reason="optional"
      isDangerous={decision === "reject"}
      onSubmit={decide}
    />
  );
}

function Queue() {
  const { user } = useViewer();
  const [status, setStatus] = useState("pending");
  const [picked, setPicked] = useState<string[]>([]);
  const list = useList<Approval>(withQuery("/approvals", { user, status }), "approvals", 20);
  const waiting = list.data?.filter((one) => one.status === "pending").map(({ id }) => id) ?? [];
  const ids = picked.filter((id) => waiting.includes(id));
  const selector = (id: string) =>
    waiting.length > 1 &&
    waiting.includes(id) && (
      <Checkbox
        label={t.select}
        hideLabel
        checked={ids.includes(id)}
        onChange={(on) => setPicked(on ? [...ids, id] : ids.filter((other) => other !== id))}
      />
    );
  return (
    <Page title={t.title} lead={t.lead}>
      <div class="toolbar">
        <Segments
          label={t.show}
          value={status}
          onChange={setStatus}
          options={[
            ["pending", t.waiting],
            ["", t.all],
          ]}
        />
        {waiting.length > 1 && (
          <span class="push">
            <Checkbox
              label={t.selectAll}
              checked={ids.length === waiting.length}
              onChange={(on) => setPicked(on ? waiting : [])}
            />
          </span>
        )}
      </div>
      <Listed from={list} empty={<Empty icon={Inbox} title={t.none} text={t.noneText} />}>
        {(approvals) =>
          approvals.map((one) => (
            <ListedItem key={one.id} approval={one} selector={selector(one.id)} />
          ))
        }
      </Listed>
      {ids.length > 0 && (
        <div class="selection row">
          <b>{t.selected(ids.length)}</b>
          <Button
            kind="primary"
            onClick={() => openDialog(<BulkDialog ids={ids} decision="reject" />)}
          >
            {t.reject}
          </Button>
          <Button onClick={() => openDialog(<BulkDialog ids={ids} decision="approve" />)}>
            {t.approve}
          </Button>
        </div>
      )}
    </Page>
  );
}

function Single({ id }: { id: string }) {
  const loaded = useResource<Approval>(`/approvals/${id}`);
  return (
    <Page title={t.one} back={["approvals", t.title]}>
      <Loaded from={loaded}>{(approval) => <Item approval={approval} />}</Loaded>
    </Page>
  );
}

export function Approvals({ id }: Route) {
  return id ? <Single id={id} /> : <Queue />;
}
