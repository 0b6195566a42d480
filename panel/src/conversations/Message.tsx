import { Anchor, Ban, CornerLeftUp, Droplet, Hand, Route, ShieldAlert, Zap } from "lucide-preact";
import { Arguments } from "../approvals/Arguments";
import { callRules, turnWords } from "../approvals/model";
import { fullTime } from "../lib/format";
import { linkTo, linkToTurn } from "../lib/route";
import { named, words } from "../lib/words";
import { Badge, Button, Callout } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { OriginBadge, readOrigin, StatusBadge } from "../ui/labels";
import { LongText, Text } from "../ui/Text";
import type { Call, Message, Part, Thread } from "./model";
import { RevokeDialog } from "./Revoke";
import { TraceDialog } from "./Trace";

const t = words({
  untrusted: ["Untrusted", "不可信"],
  tainted: ["Tainted", "受污染"],
  taintedWhy: ["Written with untrusted text in view", "写下时对话里有不可信内容"],
  revoked: ["Revoked", "已撤销"],
  abandoned: ["Replaced by a retry or an edit", "已被重试或编辑取代"],
  definitions: ["Tool definitions", "工具定义"],
  attachment: ["An attachment", "附件"],
  note: ["Added by Seamline", "由 Seamline 添加"],
  notice: ["What Seamline added to the answer", "Seamline 附在回答后的提示"],
  copied: ["Copied from another turn", "复制自另一轮"],
  open: ["Open", "打开"],
  trace: ["Trace this turn", "追溯这一轮"],
  revoke: ["Revoke this turn", "撤销这一轮"],
  source: [(turn: string) => `Source: ${turn}`, (turn: string) => `来源：${turn}`],
  review: ["Review", "去处理"],
  decision: ["See the decision", "查看决定"],
});

const anchors = words({
  verified: ["Intact", "未被改动"],
  pinned: ["Pinned", "已固定"],
  adopted: ["Adopted", "中途接管"],
  respelled: ["Respelled", "写法有变"],
  summary: ["Summary", "摘要"],
  changed: ["Changed", "已变更"],
  altered: ["Altered", "被篡改"],
  inserted: ["Inserted", "被插入"],
  moved: ["Moved", "被移动"],
  removed: ["Removed", "被移除"],
});

const findings = words({
  altered: ["This isn't what Seamline first saw here.", "这与 Seamline 最初在此处看到的内容不同。"],
  inserted: ["This was slipped into the history afterwards.", "这是事后塞进历史记录的。"],
  moved: ["This was moved from elsewhere in the history.", "这是从历史记录的其他位置移过来的。"],
  removed: ["A message went missing from the history here.", "历史记录在此处少了一条消息。"],
});

function PartText({ part, isLabelled, mark }: { part: Part; isLabelled: boolean; mark?: string }) {
  const { kind, copied_from: copied } = part;
  const source = linkTo(part.source ?? "");
  return (
    <div class={isLabelled ? `part tone-${readOrigin(part.origin).tone}` : undefined}>
      {isLabelled && (
        <div class="row meta">
          <OriginBadge origin={part.origin} />
          {kind !== "text" && t[kind]}
          {copied && <a href={linkToTurn(copied.conversation, copied.turn_id)}>{t.copied}</a>}
          {source && <a href={source}>{t.open}</a>}
        </div>
      )}
      <LongText text={part.text} mark={mark} />
    </div>
  );
}

function CallBox({
  call,
  isJoined,
  onFollow,
}: {
  call: Call;
  isJoined: boolean;
  onFollow?: () => void;
}) {
  const isHeld = call.outcome === "held" || call.outcome === "would_hold";
  const turn = call.findings.find((finding) => finding.turn != null)?.turn;
  const isPending = call.approval_status === "pending";
  return (
    <div
      class={`call stack tight tone-${isHeld ? "danger" : "neutral"}`}
      data-joined={isJoined || undefined}
    >
      <div class="row">
        {isHeld ? <Hand aria-hidden /> : <Zap aria-hidden />}
        <code>
          <b>
            <Text>{call.tool}</Text>
          </b>
        </code>
        <span class="push row">
          <StatusBadge status={call.outcome} />
          {isHeld && call.approval_status && <StatusBadge status={call.approval_status} />}
        </span>
      </div>
      <Arguments of={call.arguments} findings={call.findings} limit={300} />
      {isHeld && (
        <div class="row">
          <p class="grow">{named(callRules, call.findings[0]?.rule ?? "")}</p>
          {onFollow && turn != null && (
            <Button icon={CornerLeftUp} onClick={onFollow}>
              {t.source(turnWords.turn(turn))}
            </Button>
          )}
          {call.approval_id && (
            <Button kind={isPending ? "primary" : "plain"} href={linkTo(call.approval_id)}>
              {isPending ? t.review : t.decision}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

interface RowProps {
  conversation: string;
  message: Message;
  opensTurn: boolean;
  asSent: boolean;
  threads: Thread[];
  joined?: Thread;
  onFollow: (thread: Thread) => void;
}

export function MessageRow({ conversation, message, joined, ...props }: RowProps) {
  const { id, origin, parts, calls, anchor } = message;
  const own = parts.filter(({ kind }) => kind !== "note");
  const { tone, icon: Icon, name } = readOrigin(origin);
  const isUntrusted =
    message.role !== "assistant" &&
    own.length > 0 &&
    own.every(({ trust }) => trust === "untrusted");
  const mark = joined?.source === id ? joined.words : undefined;
  const source = { source: id, conversation };
  const sent = props.asSent && message.sent;
  const isNotice = (part: Part) =>
    message.role === "assistant" && part.kind === "text" && part.origin === "system";
  const notice = parts
    .filter(isNotice)
    .map(({ text }) => text)
    .join("")
    .trim();
  return (
    <li
      id={id}
      class={`message tone-${tone}`}
      tabIndex={-1}
      data-untrusted={isUntrusted || undefined}
    >
      <span class="turn meta">
        {props.opensTurn && message.turn > 0 && turnWords.turn(message.turn)}
      </span>
      <span class="emblem">
        <Icon aria-hidden />
      </span>
      <div class="bubble stack tight" data-source={mark !== undefined || undefined}>
        <header>
          <div class="row">
            <b title={origin}>{message.role === "definitions" ? t.definitions : name}</b>
            {isUntrusted && <Badge tone="untrusted">{t.untrusted}</Badge>}
            {message.tainted && (
              <Badge tone="untrusted" icon={Droplet} title={t.taintedWhy}>
                {t.tainted}
              </Badge>
            )}
            {message.revoked && (
              <Badge tone="danger" icon={Ban}>
                {t.revoked}
              </Badge>
            )}
            {!message.current && <Badge>{t.abandoned}</Badge>}
          </div>
          <span
            class="push anchor meta"
            data-usual={anchor === "verified" || undefined}
            title={fullTime(message.at)}
          >
            <Anchor aria-hidden />
            {named(anchors, anchor)}
          </span>
          <span class="tools">
            <Button
              kind="quiet"
              icon={Route}
              label={t.trace}
              onClick={() => openDialog(<TraceDialog {...source} />)}
            />
            <Button
              kind="quiet"
              icon={Ban}
              label={t.revoke}
              disabled={message.revoked}
              onClick={() => openDialog(<RevokeDialog {...source} />)}
            />
          </span>
        </header>
        {message.finding && (
          <Callout tone="danger" icon={ShieldAlert}>
            {named(findings, anchor, message.finding)}
          </Callout>
        )}
        {sent ? (
          <pre>
            <LongText text={sent} mark={mark} limit={2000} />
          </pre>
        ) : (
          parts
            .filter((part) => !isNotice(part) && (part.text || part.kind === "attachment"))
            .map((part) => (
              <PartText
                part={part}
                isLabelled={
                  part.origin !== origin || part.kind !== "text" || part.copied_from !== null
                }
                mark={mark}
              />
            ))
        )}
        {calls.map((call) => {
          const thread = props.threads.find((one) => one.call === call);
          return (
            <CallBox
              call={call}
              isJoined={joined?.call === call}
              onFollow={thread && (() => props.onFollow(thread))}
            />
          );
        })}
        {notice && !sent && (
          <details class="meta notice">
            <summary>{t.notice}</summary>
            <Text>{notice}</Text>
          </details>
        )}
      </div>
    </li>
  );
}
