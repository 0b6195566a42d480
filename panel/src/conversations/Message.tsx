import { Anchor, Ban, Droplet, Route, ShieldAlert } from "lucide-preact";
import { fullTime } from "../lib/format";
import { linkTo, linkToTurn } from "../lib/route";
import { named, plural, words } from "../lib/words";
import { Badge, Button, Callout } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { nouns } from "../ui/labels";
import { OriginBadge, readOrigin } from "../ui/origins";
import { LongText, Text } from "../ui/Text";
import { CallBox } from "./CallBox";
import type { Message, Part, Thread } from "./model";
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
  notes: [
    (n: number) => `${plural(n, "note")} for the model`,
    (n: number) => `Seamline 给模型的 ${n} 条附注`,
  ],
  notice: ["What Seamline added to the answer", "Seamline 附在回答后的提示"],
  copied: ["Copied from another turn", "复制自另一轮"],
  open: ["Open", "打开"],
  trace: ["Trace this turn", "追溯这一轮"],
  revoke: ["Revoke this turn", "撤销这一轮"],
});

const anchors = words({
  verified: ["Intact", "未被改动"],
  pinned: ["Pinned", "已固定"],
  adopted: ["Adopted", "中途接管"],
  respelled: ["Respelled", "写法有变"],
  supplied: ["Added by the client", "由客户端添加"],
  delegated: ["Not written by the user", "并非用户所写"],
  summary: ["Summary", "摘要"],
  changed: ["Changed", "已变更"],
  altered: ["Altered", "被篡改"],
  inserted: ["Inserted", "被插入"],
  moved: ["Moved", "被移动"],
  removed: ["Removed", "被移除"],
  revoked: ["Revoked", "已撤销"],
  restored: ["Restored", "已恢复"],
});

// The origin of such a turn says how far it is trusted, and not who wrote it.
const authors = words({
  supplied: ["The client", "客户端"],
  delegated: ["An agent or the client", "智能体或客户端"],
});

const findings = words({
  altered: ["This isn't what Seamline first saw here.", "这与 Seamline 最初在此处看到的内容不同。"],
  inserted: ["This was slipped into the history afterwards.", "这是事后塞进历史记录的。"],
  moved: ["This was moved from elsewhere in the history.", "这是从历史记录的其他位置移过来的。"],
  removed: ["A message went missing from the history here.", "历史记录在此处少了一条消息。"],
});

function PartText({
  part,
  isLabelled,
  marks,
}: {
  part: Part;
  isLabelled: boolean;
  marks: string[];
}) {
  const text = <LongText text={part.text} marks={marks} />;
  if (!isLabelled) return <div>{text}</div>;
  const { kind, origin, trust, copied_from: copied } = part;
  const source = linkTo(part.source ?? "");
  return (
    <div class={`part tone-${trust === "untrusted" ? "untrusted" : readOrigin(origin).tone}`}>
      <div class="row meta">
        <OriginBadge origin={origin} />
        {trust === "untrusted" && <Badge tone="untrusted">{t.untrusted}</Badge>}
        {kind === "attachment" && t.attachment}
        {copied && <a href={linkToTurn(copied.conversation, copied.turn_id)}>{t.copied}</a>}
        {source && <a href={source}>{t.open}</a>}
      </div>
      {text}
    </div>
  );
}

/** The memories and remarks that Seamline put into a message. */
function Notes({ notes, marks }: { notes: Part[]; marks: string[] }) {
  if (notes.length === 0) return null;
  return (
    <details
      class="aside"
      open={notes.some(({ text }) => marks.some((mark) => mark && text.includes(mark)))}
    >
      <summary>
        {t.notes(notes.length)}{" "}
        {notes.some(({ trust }) => trust === "untrusted") && (
          <Badge tone="untrusted">{t.untrusted}</Badge>
        )}
      </summary>
      {notes.map((part) => (
        <PartText part={part} isLabelled marks={marks} />
      ))}
    </details>
  );
}

interface RowProps {
  conversation: string;
  message: Message;
  opensTurn: boolean;
  asSent: boolean;
  /** Words to highlight in place of a source's. */
  sought: string;
  threads: Thread[];
  joined?: Thread;
  onFollow: (thread: Thread) => void;
}

export function MessageRow({ conversation, message, joined, ...props }: RowProps) {
  const { id, origin, parts, calls, anchor } = message;
  const own = parts.filter(({ kind }) => kind !== "note");
  const { tone, icon: Icon, name } = readOrigin(origin);
  const isUntrusted =
    (message.role !== "assistant" || anchor === "supplied") &&
    own.length > 0 &&
    own.every(({ trust }) => trust === "untrusted");
  const isSource = joined?.source === id;
  const cited = props.threads.filter(
    (thread) => thread.call === joined?.call && thread.source === id,
  );
  const marks = props.sought ? [props.sought] : cited.flatMap((thread) => thread.words);
  const source = { source: id, conversation };
  const sent = props.asSent && message.sent;
  const isNotice = (part: Part) =>
    message.role === "assistant" &&
    anchor !== "supplied" &&
    part.kind === "text" &&
    part.origin === "system";
  const notice = parts
    .filter(isNotice)
    .map(({ text }) => text)
    .join("")
    .trim();
  const isOnlyOurs = notice !== "" && calls.length === 0 && own.every(isNotice);
  return (
    <li
      id={id}
      class={`message tone-${tone}`}
      tabIndex={-1}
      data-untrusted={isUntrusted || undefined}
    >
      <span class="turn meta">
        {props.opensTurn && message.turn > 0 && nouns.turn(message.turn)}
      </span>
      <span class="emblem">
        <Icon aria-hidden />
      </span>
      <div class="bubble stack tight" data-source={isSource || undefined}>
        <header>
          <div class="row">
            <b title={origin}>
              {message.role === "definitions" ? t.definitions : named(authors, anchor, name)}
            </b>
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
              disabled={isOnlyOurs}
              onClick={() => openDialog(<TraceDialog {...source} />)}
            />
            <Button
              kind="quiet"
              icon={Ban}
              label={t.revoke}
              disabled={message.revoked || isOnlyOurs}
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
            <LongText text={sent} marks={marks} limit={2000} />
          </pre>
        ) : (
          own
            .filter((part) => !isNotice(part) && (part.text || part.kind === "attachment"))
            .map((part) => (
              <PartText
                part={part}
                isLabelled={
                  part.origin !== origin || part.kind !== "text" || part.copied_from !== null
                }
                marks={marks}
              />
            ))
        )}
        {!sent && <Notes notes={parts.filter(({ kind }) => kind === "note")} marks={marks} />}
        {calls.map((call) => (
          <CallBox
            call={call}
            isJoined={joined?.call === call}
            threads={props.threads.filter((thread) => thread.call === call)}
            onFollow={props.onFollow}
          />
        ))}
        {notice && !sent && (
          <details class="aside">
            <summary>{t.notice}</summary>
            <p class="meta">
              <Text>{notice}</Text>
            </p>
          </details>
        )}
      </div>
    </li>
  );
}
