import { Inbox } from "lucide-preact";
import { useState } from "preact/hooks";
import { ApiError, change, type Refusal, withQuery } from "../lib/api";
import { explain } from "../lib/errors";
import { useList, useResource } from "../lib/resource";
import type { Route } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Button, Checkbox, Segments } from "../ui/controls";
import { FormDialog, openDialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { SelectionBar, useSelection } from "../ui/selection";
import { Empty, Listed, Loaded } from "../ui/states";
import { toast, toastError } from "../ui/toast";
import { Gist } from "./Gist";
import { Item, ListedItem } from "./Item";
import { type Approval, mayDecide } from "./model";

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
  results: { error: Refusal | null }[];
}

function BulkDialog({
  approvals,
  decision,
}: {
  approvals: Approval[];
  decision: "approve" | "reject";
}) {
  const decide = async (reason?: string) => {
    const body = { ids: approvals.map(({ id }) => id), decision, reason };
    const { decided, failed, results } = await change<Decisions>("POST", "/decisions", body);
    const error = results.find((result) => result.error)?.error;
    if (error) toastError(t.failed(failed) + explain(new ApiError(409, error)).text);
    else toast(t.decided(decided));
  };
  return (
    <FormDialog
      title={t[`${decision}Title`](approvals.length)}
      action={t[decision]}
      reason="optional"
      isDangerous={decision === "reject"}
      hasFields
      onSubmit={decide}
    >
      {approvals.map((approval) => (
        <Gist approval={approval} />
      ))}
    </FormDialog>
  );
}

function Queue() {
  const { role, user } = useViewer();
  const [status, setStatus] = useState("pending");
  const selection = useSelection<Approval>(({ id }) => id);
  const list = useList<Approval>(withQuery("/approvals", { user, status }), "approvals", 20);
  const waiting = list.data?.filter((one) => mayDecide(role, one)) ?? [];
  const picked = waiting.filter((one) => selection.picked.some(({ id }) => id === one.id));
  const selector = (one: Approval) =>
    waiting.length > 1 && waiting.includes(one) && selection.checkbox(one, t.select);
  const asks = (decision: "approve" | "reject") => () =>
    openDialog(<BulkDialog approvals={picked} decision={decision} />);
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
              checked={picked.length === waiting.length}
              onChange={(on) => selection.setPicked(on ? waiting : [])}
            />
          </span>
        )}
      </div>
      <Listed from={list} empty={<Empty icon={Inbox} title={t.none} text={t.noneText} />}>
        {(approvals) =>
          approvals.map((one) => (
            <ListedItem key={one.id} approval={one} selector={selector(one)} />
          ))
        }
      </Listed>
      {picked.length > 0 && (
        <SelectionBar count={picked.length} onClear={selection.clear}>
          <Button kind="primary" onClick={asks("reject")}>
            {t.reject}
          </Button>
          <Button onClick={asks("approve")}>{t.approve}</Button>
        </SelectionBar>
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
