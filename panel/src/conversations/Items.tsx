import { usePaged } from "../lib/resource";
import { linkTo, linkToTurn } from "../lib/route";
import { named, words } from "../lib/words";
import { Badge } from "../ui/controls";
import { nouns, StatusBadge, Whose } from "../ui/labels";
import { OriginBadge } from "../ui/origins";
import { Listed } from "../ui/states";
import { LongText, Text } from "../ui/Text";

/** Something that a trace reached, and what a revocation would do with it. */
export interface Traced {
  kind: string;
  id: string;
  user: string;
  conversation: string | null;
  conversation_title?: string | null;
  turn: number | null;
  origin?: string | null;
  text?: string;
  link?: string;
  state?: string;
  action?: string;
}

const t = words({
  nothing: ["There is nothing to change.", "没有需要改动的内容。"],
  within: [(title: string) => `In “${title}”`, (title: string) => `所在对话：“${title}”`],
  ran: ["Already ran", "已经执行"],
});

const kinds = words({
  memory: ["Memory", "记忆"],
  grant: ["Grant", "授权"],
  call: ["Call", "调用"],
  proposal: ["Proposed change", "待决定的修改"],
});

const links = words({
  source: ["the source", "源头"],
  same_text: ["has the same text", "内容相同"],
  repeats: ["repeats it", "复述了它"],
  answers: ["answers it", "回应了它"],
  summarises: ["summarises it", "概括了它"],
  recalls: ["recalls it", "引用了它"],
  uses_value: ["uses a value from it", "用到了其中的值"],
  in_view: ["had it in view", "当时能看到它"],
});

const actions = words({
  withhold: ["Hide from the model", "对模型隐藏"],
  roll_back: ["Roll back", "回滚"],
  quarantine: ["Quarantine", "隔离"],
  withdraw: ["Withdraw", "收回"],
  reject: ["Reject", "拒绝"],
  none: ["No change", "不改动"],
});

function Row({ item }: { item: Traced }) {
  const { kind, conversation, turn, action, state } = item;
  const hasRun = kind === "call" && (state === "released" || state === "spent");
  const inConversation = conversation && linkToTurn(conversation, kind === "turn" ? item.id : "");
  const href = kind === "grant" ? "#/grants" : (linkTo(item.id) ?? inConversation);
  return (
    <li class="stack tight">
      <div class="row">
        <a href={href ?? undefined}>
          <b>{kind === "turn" ? nouns.turn(turn ?? 0) : named(kinds, kind)}</b>
        </a>
        {item.origin && <OriginBadge origin={item.origin} />}
        <Whose user={item.user} />
        {item.link && <span class="meta">{named(links, item.link)}</span>}
        <span class="push">
          {hasRun && <Badge tone="caution">{t.ran}</Badge>}
          {action && !hasRun && (
            <Badge tone={action === "none" ? "neutral" : "danger"}>{named(actions, action)}</Badge>
          )}
          {!action && !hasRun && state && state !== "active" && <StatusBadge status={state} />}
        </span>
      </div>
      {item.text && (
        <p>
          <LongText text={item.text} limit={200} />
        </p>
      )}
      {item.conversation_title && (
        <p class="meta">
          <Text>{t.within(item.conversation_title)}</Text>
        </p>
      )}
    </li>
  );
}

export function Items({ of }: { of: Traced[] }) {
  return (
    <Listed from={usePaged(of)} empty={<p class="lead">{t.nothing}</p>}>
      {(items) => (
        <ul class="card rows">
          {items.map((item) => (
            <Row item={item} />
          ))}
        </ul>
      )}
    </Listed>
  );
}
