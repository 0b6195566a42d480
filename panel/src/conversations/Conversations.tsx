import {
  Ban,
  Download,
  Droplet,
  Eye,
  Hand,
  MessagesSquare,
  ScanSearch,
  ShieldAlert,
} from "lucide-preact";
import { download, withQuery } from "../lib/api";
import { useList, useLoaded, useResource } from "../lib/resource";
import type { Route } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Badge, Button } from "../ui/controls";
import { Whose } from "../ui/labels";
import { Page } from "../ui/Page";
import { Empty, Listed, Loaded } from "../ui/states";
import { Text, Time } from "../ui/Text";
import { report } from "../ui/toast";
import { type Conversation, loadMessages } from "./model";
import { ConversationSection } from "./Section";
import { Timeline } from "./Timeline";

const t = words({
  title: ["Conversations", "对话"],
  untitled: ["Conversation", "对话"],
  turns: [(n: number) => plural(n, "turn"), (n: number) => `${n} 轮`],
  pending: [(n: number) => `${n} waiting`, (n: number) => `${n} 项待决定`],
  wouldHold: [(n: number) => `${n} would be held`, (n: number) => `${n} 次本应拦下`],
  findings: [(n: number) => plural(n, "finding"), (n: number) => `${n} 处异常`],
  revoked: [(n: number) => `${n} revoked`, (n: number) => `${n} 条已撤销`],
  tainted: ["Tainted", "受污染"],
  taintedFrom: [(n: number) => `Tainted from turn ${n}`, (n: number) => `自第 ${n} 轮起受污染`],
  damaged: ["Its record was edited", "记录被改动过"],
  scan: ["Scan", "扫描"],
  export: ["Export", "导出"],
  none: ["No conversations yet", "还没有对话"],
  noneText: [
    "They appear here once an agent talks to its model through Seamline.",
    "智能体通过 Seamline 与模型对话后，记录会出现在这里。",
  ],
});

function Flags({ of }: { of: Conversation }) {
  return (
    <>
      <Whose user={of.user} />
      {of.damaged && (
        <Badge tone="danger" icon={ShieldAlert}>
          {t.damaged}
        </Badge>
      )}
      {of.findings > 0 && (
        <Badge tone="danger" icon={ShieldAlert}>
          {t.findings(of.findings)}
        </Badge>
      )}
      {of.pending > 0 && (
        <Badge tone="accent" icon={Hand}>
          {t.pending(of.pending)}
        </Badge>
      )}
      {of.would_hold > 0 && (
        <Badge tone="danger" icon={Eye}>
          {t.wouldHold(of.would_hold)}
        </Badge>
      )}
      {of.revoked > 0 && <Badge icon={Ban}>{t.revoked(of.revoked)}</Badge>}
      {of.tainted && (
        <Badge tone="untrusted" icon={Droplet}>
          {of.tainted_at ? t.taintedFrom(of.tainted_at.turn) : t.tainted}
        </Badge>
      )}
    </>
  );
}

function Facts({ of }: { of: Conversation }) {
  return (
    <span class="meta">
      {of.name && <Text>{`${of.name} · `}</Text>}
      {t.turns(of.turns)} · <Time at={of.updated_at} />
    </span>
  );
}

function All() {
  const path = withQuery("/conversations", { user: useViewer().user });
  const list = useList<Conversation>(path, "conversations", 40);
  return (
    <ConversationSection>
      <Listed from={list} empty={<Empty icon={MessagesSquare} title={t.none} text={t.noneText} />}>
        {(conversations) => (
          <div class="card rows">
            {conversations.map((one) => (
              <a key={one.id} class="row" href={`#/conversations/${one.id}`}>
                <div class="grow">
                  <h2>
                    <Text>{one.title || t.untitled}</Text>
                  </h2>
                  <Facts of={one} />
                </div>
                <div class="row">
                  <Flags of={one} />
                </div>
              </a>
            ))}
          </div>
        )}
      </Listed>
    </ConversationSection>
  );
}

function Single({ id, target }: { id: string; target: string }) {
  const { data: conversation, error } = useResource<Conversation>(`/conversations/${id}`);
  const messages = useLoaded(id, () => loadMessages(id));
  const data = conversation && messages.data && { conversation, messages: messages.data };
  const lead = conversation && (
    <div class="row">
      <Facts of={conversation} />
      <Flags of={conversation} />
    </div>
  );
  const actions = conversation && (
    <>
      <Button icon={ScanSearch} href={`#/scan/${id}`}>
        {t.scan}
      </Button>
      <Button
        icon={Download}
        onClick={() => report(download(`/conversations/${id}/export`, `${id}.jsonl`))}
      >
        {t.export}
      </Button>
    </>
  );
  return (
    <Page
      title={conversation?.title || t.untitled}
      back={["conversations", t.title]}
      lead={lead}
      actions={actions}
    >
      <Loaded from={{ data, error: error ?? messages.error }}>
        {(loaded) => <Timeline {...loaded} target={target} />}
      </Loaded>
    </Page>
  );
}

export function Conversations({ id, part }: Route) {
  return id ? <Single key={id} id={id} target={part} /> : <All />;
}
