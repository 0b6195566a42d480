import { Inbox } from "lucide-preact";
import { ApiError, ask, change, type Refusal, withQuery } from "../lib/api";
import { useAction, useList, useResource } from "../lib/resource";
import { type Route, useQuery } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Button, Checkbox, Segments } from "../ui/controls";
import { closeDialog, Dialog, FormDialog, openDialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { SelectionBar, useSelection } from "../ui/selection";
import { Empty, Failure, Listed, Loaded } from "../ui/states";
import { toast } from "../ui/toast";
import { Gist } from "./Gist";
import { Item, ListedItem } from "./Item";
import { type Approval, mayDecide } from "./model";

const MOST_AT_ONCE = 1000;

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
  moreWait: [
    (n: number) => `More than ${n} are waiting. These are the newest.`,
    (n: number) => `待决定的超过 ${n} 项，这些是最新的。`,
  ],
  close: ["OK", "知道了"],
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
    (n: number) => `${plural(n, "request")} couldn't be decided`,
    (n: number) => `有 ${n} 项未能处理`,
  ],
});

interface Decisions {
  decided: number;
  failed: number;
  results: { error: Refusal | null }[];
}

function Failures({ approvals, outcome }: { approvals: Approval[]; outcome: Decisions }) {
  const errorOf = ({ code }: Refusal) =>
    new ApiError({ not_found: 404, forbidden: 403 }[code] ?? 409, { code });
  return (
    <Dialog title={t.failed(outcome.failed)}>
      <div class="stack">
        {outcome.decided > 0 && <p class="lead">{t.decided(outcome.decided)}</p>}
        {approvals.map((approval, index) => {
          const error = outcome.results[index]?.error;
          return (
            error && (
              <div class="stack tight">
                <Gist approval={approval} />
                <Failure error={errorOf(error)} />
              </div>
            )
          );
        })}
        <footer>
          <Button onClick={closeDialog}>{t.close}</Button>
        </footer>
      </div>
    </Dialog>
  );
}

interface BulkProps {
  approvals: Approval[];
  decision: "approve" | "reject";
  onDecided: () => void;
}

function BulkDialog({ approvals, decision, onDecided }: BulkProps) {
  const decide = async (reason?: string) => {
    const body = { ids: approvals.map(({ id }) => id), decision, reason };
    const outcome = await change<Decisions>("POST", "/decisions", body);
    onDecided();
    if (outcome.failed > 0) openDialog(<Failures approvals={approvals} outcome={outcome} />);
    else toast(t.decided(outcome.decided));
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
  const [status, setStatus] = useQuery("status", "pending");
  const selection = useSelection<Approval>(({ id }) => id);
  const list = useList<Approval>(
    withQuery("/approvals", { user, status: status === "all" ? null : "pending" }),
    "approvals",
    20,
  );
  const selecting = useAction();
  const waiting = list.data?.filter((one) => mayDecide(role, one)) ?? [];
  // What lies beyond the pages that are loaded stays selected. What was decided on them doesn't.
  const loadedFrom = list.more && list.data?.at(-1)?.created_at;
  const isBeyond = (one: Approval) =>
    loadedFrom && one.created_at <= loadedFrom && !list.data?.some(({ id }) => id === one.id);
  const shown = waiting.filter((one) => selection.picked.some(({ id }) => id === one.id));
  const picked = [...shown, ...selection.picked.filter(isBeyond)];
  const selectAll = async () => {
    selection.setPicked(waiting);
    if (!list.more) return;
    const path = withQuery("/approvals", { user, status: "pending", limit: MOST_AT_ONCE });
    const all = await ask<{ approvals: Approval[]; next_cursor: number | null }>(path);
    selection.setPicked(all.approvals.filter((one) => mayDecide(role, one)));
    if (all.next_cursor !== null) toast(t.moreWait(MOST_AT_ONCE));
  };
  const selector = (one: Approval) =>
    waiting.length > 1 && waiting.includes(one) && selection.checkbox(one, t.select);
  const asks = (decision: "approve" | "reject") => () =>
    openDialog(<BulkDialog approvals={picked} decision={decision} onDecided={selection.clear} />);
  return (
    <Page title={t.title} lead={t.lead}>
      <div class="toolbar">
        <Segments
          label={t.show}
          value={status}
          onChange={setStatus}
          options={[
            ["pending", t.waiting],
            ["all", t.all],
          ]}
        />
        {waiting.length > 1 && (
          <span class="push">
            <Checkbox
              label={t.selectAll}
              checked={shown.length === waiting.length}
              onChange={(on) => (on ? selecting.run(selectAll) : selection.clear())}
            />
          </span>
        )}
      </div>
      <Failure error={selecting.error} />
      <Listed from={list} empty={<Empty icon={Inbox} title={t.none} text={t.noneText} />}>
        {(approvals) =>
          approvals.map((one) => (
            <ListedItem key={one.id} approval={one} selector={selector(one)} />
          ))
        }
      </Listed>
      {picked.length > 0 && !selecting.isBusy && (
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
