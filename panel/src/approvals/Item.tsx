import {
  Brain,
  Check,
  CheckCheck,
  Hand,
  MessageSquare,
  TriangleAlert,
  Undo2,
  X,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { change } from "../lib/api";
import { useResource } from "../lib/resource";
import { linkToTurn } from "../lib/route";
import { seesText, useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { GrantedValue } from "../memories/Grants";
import { Button, Callout } from "../ui/controls";
import { FormDialog, openDialog } from "../ui/Dialog";
import { Actor, StatusBadge, Whose } from "../ui/labels";
import { Text, Time } from "../ui/Text";
import { report, toast } from "../ui/toast";
import { CallDetails, ChangeDetails } from "./Details";
import { Gist, Heading } from "./Gist";
import {
  type Approval,
  callRules,
  type HeldCall,
  mayDecide,
  mayReopen,
  mayWithdraw,
  reasonFor,
  UNGRANTABLE_RULES,
} from "./model";

const t = words({
  approve: ["Approve", "批准"],
  reject: ["Reject", "拒绝"],
  always: ["Always allow", "始终允许"],
  conversation: ["Allow in this conversation", "在本次对话中允许"],
  conversationTitle: ["Allow this for the rest of the conversation?", "在本次对话中一直允许？"],
  conversationText: [
    "In this conversation, this tool may use these values without asking. A call can still be held for another value, or by a rule of the policy.",
    "在本次对话中，这个工具使用这些值时不再询问。调用仍可能因其他的值或策略中的规则被拦下。",
  ],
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
    "From now on this tool may use these values without asking, whoever suggests them. A call can still be held for another value, or by a rule of the policy. You can withdraw that under Memories.",
    "今后这个工具使用这些值时不再询问，无论由谁提出。调用仍可能因其他的值或策略中的规则被拦下。可以在“记忆”页收回。",
  ],
  stillHeld: ["The same call will be held again next time:", "下次同样的调用仍会被拦下："],
  withdraw: ["Withdraw", "收回"],
  withdrawn: [
    "Withdrawn, with whatever it allowed for later.",
    "已收回，随它给出的授权也一并收回。",
  ],
  reopen: ["Reopen", "重新处理"],
  reopened: ["It is waiting again.", "已恢复为待决定。"],
  neverRan: ["It was approved, and expired without running.", "它曾获批准，但直到过期都没有执行。"],
  chat: ["Open the conversation", "打开对话"],
  approved: ["Approved.", "已批准。"],
  rejected: ["Rejected.", "已拒绝。"],
  forReviewer: ["A reviewer decides this one.", "这一项由审核员决定。"],
  goOn: ["Now ask the assistant to go on.", "现在可以让助手继续了。"],
  decidedBy: ["Decided by ", "决定人："],
  memory: ["Open the memory", "打开这条记忆"],
});

type Decision = "approve" | "reject" | "conversation" | "always";

function StillHeld({ approval }: { approval: HeldCall }) {
  const rules = UNGRANTABLE_RULES.filter((rule) =>
    approval.details.findings.some((finding) => finding.rule === rule),
  );
  if (rules.length === 0) return null;
  return (
    <Callout tone="caution" icon={TriangleAlert}>
      <b>{t.stillHeld}</b>
      {rules.map((rule) => (
        <p>{named(callRules, rule)}</p>
      ))}
    </Callout>
  );
}

function DecisionDialog({ approval, decision }: { approval: Approval; decision: Decision }) {
  const isRejection = decision === "reject";
  const grants = decision === "conversation" || decision === "always";
  const decide = async (reason?: string) => {
    const path = `/approvals/${approval.id}/${isRejection ? "reject" : "approve"}`;
    await change("POST", path, { reason, ...(grants && { [decision]: true }) });
    toast(isRejection ? t.rejected : t.approved);
  };
  const effect = approval.kind === "call" ? t.approveCall : t.approveChange;
  return (
    <FormDialog
      title={t[`${decision}Title`]}
      action={t[decision]}
      reason="optional"
      isDangerous={isRejection}
      onSubmit={decide}
    >
      <Gist approval={approval} />
      {decision === "approve" && <p class="lead">{effect}</p>}
      {grants && <p class="lead">{t[`${decision}Text`]}</p>}
      {grants &&
        approval.kind === "call" &&
        approval.grantable?.map((granted) => (
          <div class="quote">
            <GrantedValue tool={approval.details.tool} {...granted} />
          </div>
        ))}
      {grants && approval.kind === "call" && <StillHeld approval={approval} />}
    </FormDialog>
  );
}

function Choices({ approval }: { approval: Approval }) {
  if (!mayDecide(useViewer().role, approval)) {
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
        <>
          <Button kind="quiet" icon={MessageSquare} onClick={asks("conversation")}>
            {t.conversation}
          </Button>
          <Button kind="quiet" icon={CheckCheck} onClick={asks("always")}>
            {t.always}
          </Button>
        </>
      )}
    </>
  );
}

function Outcome({ approval }: { approval: Approval }) {
  const { role } = useViewer();
  const reason = reasonFor(approval.status, approval.decision_reason);
  const takeBack = (action: "withdraw" | "reopen", done: string) => (
    <Button
      icon={Undo2}
      onClick={() => report(change("POST", `/approvals/${approval.id}/${action}`, {}), done)}
    >
      {t[action]}
    </Button>
  );
  return (
    <>
      <StatusBadge status={approval.status} />
      {approval.decided_by && approval.decided_at && (
        <p class="meta">
          {approval.status !== "stale" && t.decidedBy}
          <Actor label={approval.decided_by} /> · <Time at={approval.decided_at} />
          {reason && <Text>{` · ${reason}`}</Text>}
        </p>
      )}
      {approval.kind === "call" && approval.status === "approved" && <p>{t.goOn}</p>}
      {approval.status === "expired" && approval.decided_by && <p class="meta">{t.neverRan}</p>}
      {mayWithdraw(role, approval) && takeBack("withdraw", t.withdrawn)}
      {mayReopen(role, approval) && takeBack("reopen", t.reopened)}
    </>
  );
}

function Links({ approval }: { approval: Approval }) {
  const { kind, details, scope } = approval;
  if (!seesText(useViewer().role)) return null;
  const memory = kind === "memory" && details.old_value != null && details.memory_id;
  const conversation = kind === "memory" ? details.source_conversation_id : scope;
  const turn = kind === "memory" ? details.source_turn_id : "";
  return (
    <span class="push row meta links">
      {memory && <a href={`#/memories/${memory}`}>{t.memory}</a>}
      {conversation && <a href={linkToTurn(conversation, turn ?? "")}>{t.chat}</a>}
    </span>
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
  const tone = !isPending ? "neutral" : isCall ? "danger" : "accent";
  return (
    <article class="card approval stack">
      <header>
        <span class={`emblem tone-${tone}`}>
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
        <Links approval={approval} />
      </footer>
    </article>
  );
}
