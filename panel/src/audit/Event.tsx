import {
  Ban,
  Bell,
  Brain,
  ChevronDown,
  Hand,
  KeyRound,
  type LucideIcon,
  MessagesSquare,
  ScrollText,
  Zap,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { Arguments } from "../approvals/Arguments";
import { fullTime, valueText } from "../lib/format";
import { linkTo, linkToTurn } from "../lib/route";
import { named, words } from "../lib/words";
import { Badge } from "../ui/controls";
import { Actor, StatusBadge, Whose } from "../ui/labels";
import { Diff, LongText, Text, Time } from "../ui/Text";
import { actions, type AuditEvent, type Details, eventMarks, outcomes, reasonOf } from "./model";

const t = words({
  record: ["The details, as recorded", "详细信息（原始记录）"],
  request: ["Open the request", "打开审批请求"],
  memories: ["Open the memory", "打开这条记忆"],
  conversations: ["Open the conversation", "打开对话"],
});

const SHORT_CHANGE = 200;

const ICONS = new Map<string | undefined, LucideIcon>([
  ["memory", Brain],
  ["approval", Hand],
  ["call", Zap],
  ["history", MessagesSquare],
  ["incident", Ban],
  ["alert", Bell],
  ["grant", KeyRound],
  ["sign_in", KeyRound],
  ["token", KeyRound],
]);

function changeIn({ old_value: before, new_value: after, proposed }: Details) {
  const change = { before, after: after ?? proposed };
  if ((change.before ?? change.after) == null) return null;
  return { ...change, isShort: valueText([change.before, change.after]).length < SHORT_CHANGE };
}

function Links({ event: { subject, details } }: { event: AuditEvent }) {
  const id = details?.about ?? subject ?? "";
  const conversation = id.startsWith("cnv_") ? id : details?.source_conversation_id;
  const request = id.startsWith("apr_") ? id : details?.approval_id;
  return (
    <p class="row meta">
      {id.startsWith("mem_") && <a href={linkTo(id)}>{t.memories}</a>}
      {conversation && (
        <a href={linkToTurn(conversation, details?.turn_id ?? "")}>{t.conversations}</a>
      )}
      {request && <a href={linkTo(request)}>{t.request}</a>}
    </p>
  );
}

function Body({ event }: { event: AuditEvent }) {
  const details = event.details ?? {};
  const change = changeIn(details);
  return (
    <div class="stack tight">
      <p class="meta">{fullTime(event.changed_at)}</p>
      {change && !change.isShort && (
        <div class="quote">
          <Diff {...change} />
        </div>
      )}
      {details.arguments !== undefined && (
        <Arguments of={details.arguments} findings={details.findings ?? []} />
      )}
      <Links event={event} />
      <details class="aside">
        <summary>{t.record}</summary>
        <pre lang="en">
          <LongText text={valueText(event)} limit={4000} />
        </pre>
      </details>
    </div>
  );
}

export function Event({ event }: { event: AuditEvent }) {
  const [isOpen, setOpen] = useState(false);
  const { action, outcome, details, changed_by: actor } = event;
  const Icon = ICONS.get(action.split(".")[0]) ?? ScrollText;
  const name = details?.key ?? details?.tool;
  const change = details && changeIn(details);
  const isReopening = action === "approval.decide" && outcome === "pending";
  const reason = reasonOf(event);
  return (
    <details class="event" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Icon aria-hidden />
        <span>
          <span class="row">
            <b>{isReopening ? eventMarks.reopened : named(actions, action)}</b>
            {name && (
              <code>
                <Text>{name}</Text>
              </code>
            )}
            {change?.isShort && <Diff {...change} />}
          </span>
          <span class="meta">
            {actor && <Actor label={actor} />}
            {actor && " · "}
            <Time at={event.changed_at} />
            {reason && <Text>{` · ${reason}`}</Text>}
          </span>
        </span>
        <span class="row">
          <Whose user={event.user} />
          {event.erased && <Badge>{eventMarks.erased}</Badge>}
          {!event.intact && !event.erased && <Badge tone="danger">{eventMarks.edited}</Badge>}
          <StatusBadge status={outcome} names={outcomes} />
        </span>
        <ChevronDown aria-hidden />
      </summary>
      {isOpen && <Body event={event} />}
    </details>
  );
}
