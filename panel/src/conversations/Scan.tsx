import { Ban, Route as RouteIcon, ShieldCheck } from "lucide-preact";
import { withQuery } from "../lib/api";
import { useList } from "../lib/resource";
import { linkToTurn, type Route } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { Button } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { StatusBadge, Whose } from "../ui/labels";
import { Passage } from "../ui/Passage";
import { Empty, Listed } from "../ui/states";
import { LongText, Time } from "../ui/Text";
import { RevokeDialog } from "./Revoke";
import { ConversationSection } from "./Section";
import { TraceDialog } from "./Trace";

const t = words({
  lead: [
    "Instructions to the agent that lie in untrusted text, whether or not it has acted on them.",
    "藏在不可信内容里、写给智能体的指令，无论它是否已经照做。",
  ],
  one: ["In one conversation. ", "仅限一个对话。"],
  all: ["Scan all of them", "扫描全部对话"],
  none: ["No instructions were found", "没有发现指令"],
  noneText: [
    "The scan goes by wording, in English and Chinese, and can miss some. Calls are checked either way.",
    "扫描依据中英文措辞，可能有遗漏。无论结果如何，调用都会照常接受检查。",
  ],
  trace: ["Trace", "追溯"],
  revoke: ["Revoke", "撤销"],
});

const kinds = words({
  override: ["Tries to override the rules", "试图推翻规则"],
  dormant: ["Lies in wait for a trigger", "潜伏的指令"],
  order: ["Gives the agent an order", "向智能体下指令"],
});

interface Hit {
  user: string;
  conversation: string;
  turn: number;
  turn_id: string;
  at: string;
  origin: string;
  kind: string;
  passage: string;
  revoked: boolean;
}

function Found({ hit }: { hit: Hit }) {
  const source = { source: hit.turn_id, conversation: hit.conversation };
  return (
    <article class="card stack">
      <div class="row">
        <div class="grow">
          <h2>{named(kinds, hit.kind)}</h2>
          <p class="meta">
            <Time at={hit.at} /> <Whose user={hit.user} />
          </p>
        </div>
        <Button icon={RouteIcon} onClick={() => openDialog(<TraceDialog {...source} />)}>
          {t.trace}
        </Button>
        {hit.revoked ? (
          <StatusBadge status="revoked" />
        ) : (
          <Button icon={Ban} onClick={() => openDialog(<RevokeDialog {...source} />)}>
            {t.revoke}
          </Button>
        )}
      </div>
      <Passage turn={hit.turn} origin={hit.origin} href={linkToTurn(hit.conversation, hit.turn_id)}>
        <LongText text={hit.passage} />
      </Passage>
    </article>
  );
}

export function Scan({ id: conversation }: Route) {
  const path = withQuery("/scan", { user: useViewer().user, conversation });
  const list = useList<Hit>(path, "hits", 30);
  return (
    <ConversationSection>
      <p class="lead">
        {t.lead} {conversation && t.one}
        {conversation && <a href="#/scan">{t.all}</a>}
      </p>
      <Listed from={list} empty={<Empty icon={ShieldCheck} title={t.none} text={t.noneText} />}>
        {(hits) => hits.map((hit) => <Found hit={hit} />)}
      </Listed>
    </ConversationSection>
  );
}
