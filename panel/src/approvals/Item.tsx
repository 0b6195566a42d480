import { Brain, Check, CheckCheck, Hand, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { change } from "../lib/api";
import { useResource } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { GrantedValue } from "../memories/Grants";
import { Button } from "../ui/controls";
import { FormDialog, openDialog } from "../ui/Dialog";
import { Actor, StatusBadge, Whose } from "../ui/labels";
import { Text, Time } from "../ui/Text";
import { toast } from "../ui/toast";
import { Arguments } from "./Arguments";
import { CallDetails, ChangeDetails } from "./details";
import type { Approval } from "./model";

const t = words({
  call: ["The agent wants to run", "智能体想要执行"],
  change: ["A conversation wants to change", "有对话想要修改"],
  add: ["A conversation wants to add", "有对话想要添加"],
  remove: ["A conversation wants to delete", "有对话想要删除"],
  aMemory: ["a memory", "一条记忆"],
  approve: ["Approve", "批准"],
  reject: ["Reject", "拒绝"],
  always: ["Always allow", "始终允许"],
  approveTitle: ["Approve this?", "批准这项请求？"],
  rejectTitle: ["Reject this?", "拒绝这项请求？"],
  alwaysTitle: ["Always allow this?", "始终允许？"],
  approveCall: [
    "This allows exactly this call, once. Then ask the assistant to go on.",
    "只放行这一次、参数完全相同的调用。之后请让助手继续。",
  ],
  approveChange: [
    "You can roll it back from the memory's history.",
    "之后可以在记忆的历史中回滚。",
  ],
  alwaysText: [
    "From now on this tool may use these values without asking, whoever suggests them and whatever its other arguments. You can withdraw that under Memories.",
    "今后这个工具使用这些值时不再询问，无论由谁提出、其他参数是什么。可以在“记忆”页收回。",
  ],
  approved: ["Approved.", "已批准。"],
  rejected: ["Rejected.", "已拒绝。"],
  forReviewer: ["A reviewer decides this one.", "这一项由审核员决定。"],
  decidedBy: ["Decided by ", "决定人："],
  memory: ["Open the memory", "打开这条记忆"],
});

type Decision = "approve" | "reject" | "always";

function Heading({ approval: { kind, details } }: { approval: Approval }) {
  if (kind === "call") {
    return (
      <>
        {t.call}{" "}
        <code>
          <Text>{details.tool}</Text>
        </code>
      </>
    );
  }
  const verb =
    details.action === "delete" ? t.remove : details.old_value == null ? t.add : t.change;
  return (
    <>
      {verb}{" "}
      {details.key ? (
        <code>
          <Text>{details.key}</Text>
        </code>
      ) : (
        t.aMemory
      )}
    </>
  );
}

function DecisionDialog({ approval, decision }: { approval: Approval; decision: Decision }) {
  const isRejection = decision === "reject";
  const decide = async (reason?: string) => {
    const path = `/approvals/${approval.id}/${isRejection ? "reject" : "approve"}`;
    await change("POST", path, { reason, always: decision === "always" || undefined });
    toast(isRejection ? t.rejected : t.approved);
  };
  const call = approval.kind === "call" ? approval.details : undefined;
  return (
    <FormDialog
      title={t[`${decision}Title`]}
      action={t[decision]}
      reason="optional"
      isDangerous={isRejection}
      onSubmit={decide}
    >
      <p>
        <Heading approval={approval} />
      </p>
      {call && <Arguments of={call.arguments} findings={call.findings} />}
      {decision === "approve" && <p class="lead">{call ? t.approveCall : t.approveChange}</p>}
      {decision === "always" && <p class="lead">{t.alwaysText}</p>}
      {decision === "always" &&
        approval.kind === "call" &&
        approval.grantable?.map((granted) => (
          <div class="quote">
            <GrantedValue tool={approval.details.tool} {...granted} />
          </div>
        ))}
    </FormDialog>
  );
}

function Choices({ approval }: { approval: Approval }) {
  if (useViewer().role === "user" && approval.approver === "reviewer") {
    return <p class="meta">{t.forReviewer}</p>;
  }
  const asks = (decision: Decision) => () =>
    openDialog(<DecisionDialog approval={approval} decision={decision} />);
  return (
    <>
      <Button kind="primary" icon={X} onClick={asks("reject")}>
        {t.reject}
      </Button>
      <Button icon={Check} onClick={asks("approve")}>
        {t.approve}
      </Button>
      {approval.kind === "call" && Boolean(approval.grantable?.length) && (
        <Button kind="quiet" icon={CheckCheck} onClick={asks("always")}>
          {t.always}
        </Button>
      )}
    </>
  );
}

function Outcome({ approval }: { approval: Approval }) {
  return (
    <>
      <StatusBadge status={approval.status} />
      {approval.decided_by && approval.decided_at && (
        <p class="meta">
          {t.decidedBy}
          <Actor label={approval.decided_by} /> · <Time at={approval.decided_at} />
          {approval.decision_reason && <Text>{` · ${approval.decision_reason}`}</Text>}
        </p>
      )}
    </>
  );
}

interface ItemProps {
  approval: Approval;
  selector?: ComponentChildren;
}

/** For an item of a list, which comes without its evidence. */
export function ListedItem({ approval, selector }: ItemProps) {
  const { data } = useResource<Approval>(
    approval.kind === "call" ? `/approvals/${approval.id}` : null,
  );
  return <Item approval={{ ...data, ...approval }} selector={selector} />;
}

export function Item({ approval, selector }: ItemProps) {
  const isCall = approval.kind === "call";
  const isPending = approval.status === "pending";
  const memory = !isCall && approval.details.old_value != null && approval.details.memory_id;
  return (
    <article class="card approval stack">
      <header>
        <span class={`emblem tone-${isCall ? "danger" : "accent"}`}>
          {isCall ? <Hand aria-hidden /> : <Brain aria-hidden />}
        </span>
        <div>
          <h2>
            <Heading approval={approval} />
          </h2>
          <p class="meta">
            <Time at={approval.created_at} />
            {isPending && " · "}
            {isPending && <Time at={approval.expires_at} isExpiry />} <Whose user={approval.user} />
          </p>
        </div>
        {selector}
      </header>
      {isCall ? <CallDetails approval={approval} /> : <ChangeDetails approval={approval} />}
      <footer class="row">
        {isPending ? <Choices approval={approval} /> : <Outcome approval={approval} />}
        {memory && (
          <a class="push meta" href={`#/memories/${memory}`}>
            {t.memory}
          </a>
        )}
      </footer>
    </article>
  );
}
