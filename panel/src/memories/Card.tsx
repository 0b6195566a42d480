import { ArchiveRestore, Check, Clock, History, Pencil, Pin, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { change } from "../lib/api";
import { useResource } from "../lib/resource";
import { linkToTurn, withPresentQuery } from "../lib/route";
import { named, words } from "../lib/words";
import type { Approval } from "../approvals/model";
import { Badge, Button } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { Actor, namespaces, nouns, StatusBadge, Whose } from "../ui/labels";
import { readOrigin } from "../ui/origins";
import { Diff, Text, Time, Value } from "../ui/Text";
import { report } from "../ui/toast";
import { isImported, reasonForTrust, TrustBadge } from "../ui/trust";
import { DeleteDialog, EditDialog, RestoreDialog } from "./dialogs";
import { type Memory, type Version, write } from "./model";

const t = words({
  edit: ["Edit", "修改"],
  remove: ["Delete", "删除"],
  history: ["History", "历史"],
  confirm: ["Confirm", "确认"],
  confirmed: ["Confirmed.", "已确认。"],
  restore: ["Restore", "恢复"],
  restored: ["Restored.", "已恢复。"],
  pin: ["Always recall", "始终想起"],
  waiting: ["A change is waiting", "有一项修改待决定"],
  deletionWaiting: ["A deletion is waiting", "有一项删除待决定"],
  review: ["Review", "去查看"],
  from: ["From: ", "来源："],
  file: ["An imported file", "导入的文件"],
  phrase: [
    (phrase: string) => `It came with the override phrase “${phrase}”.`,
    (phrase: string) => `写入时带有常被用来篡改记忆的措辞：“${phrase}”。`,
  ],
  conversation: ["see the chat", "查看对话"],
});

export function Source({ of }: { of: Memory | Version }) {
  const { source_conversation_id: conversation, source_session_id: session } = of;
  const writer = "updated_by" in of ? of.updated_by : of.proposed_by;
  const isByAdmin = writer.startsWith("admin ");
  return (
    <span>
      {t.from}
      {isImported(of.trust, of.origin) ? (
        t.file
      ) : isByAdmin && of.origin === "user" ? (
        <Actor label={writer} />
      ) : (
        readOrigin(of.origin).name
      )}
      {(conversation ?? session) && " · "}
      {conversation ? (
        <a href={linkToTurn(conversation, of.source_turn_ids.at(-1) ?? "")}>{t.conversation}</a>
      ) : (
        session && <Text>{session}</Text>
      )}
    </span>
  );
}

function WaitingChange({ id }: { id: string }) {
  const approval = useResource<Approval>(`/approvals/${id}`).data;
  const details = approval?.kind === "memory" ? approval.details : undefined;
  return (
    <div class="waiting tone-accent">
      <div class="row">
        <Clock aria-hidden />
        <b>{details?.action === "delete" ? t.deletionWaiting : t.waiting}</b>
        <a class="push" href={`#/approvals/${id}`}>
          {t.review}
        </a>
      </div>
      {details && details.action !== "delete" && (
        <Diff before={details.old_value} after={details.new_value} only="after" />
      )}
    </div>
  );
}

function Doubt({ memory }: { memory: Memory }) {
  const confirm = () => {
    const body = { expected_version: memory.version };
    report(write("POST", `/memories/${memory.memory_id}/confirm`, body, t.confirmed, true));
  };
  const phrase = /override phrase "(.*)"$/.exec(memory.trust_reason ?? "")?.[1];
  return (
    <div class="doubt">
      <p class="meta">
        <Text>{phrase ? t.phrase(phrase) : reasonForTrust(memory.trust, memory.origin)}</Text>
      </p>
      {/* Beside a waiting change, "Confirm" would read as approving it. */}
      {!memory.pending_approval_id && (
        <Button icon={Check} onClick={confirm}>
          {t.confirm}
        </Button>
      )}
    </div>
  );
}

interface CardProps {
  memory: Memory;
  /** Whether its history is on screen already. */
  isOpen?: boolean;
  selector?: ComponentChildren;
}

export function Card({ memory, isOpen, selector }: CardProps) {
  const path = `/memories/${memory.memory_id}`;
  const isActive = memory.status === "active";
  const pin = () =>
    report(change("POST", `${path}/settings`, { always_recalled: !memory.always_recalled }));
  const hasLapsed = memory.expires_at !== null && Date.parse(memory.expires_at) <= Date.now();
  const restore = () =>
    hasLapsed
      ? openDialog(<RestoreDialog memory={memory} />)
      : report(write("POST", `${path}/restore`, {}, t.restored));
  return (
    <article class="card memory" data-trust={memory.trust} data-status={memory.status}>
      <header>
        {selector}
        <h2 class="label">
          <Text>{memory.key ?? nouns.unnamed}</Text>
        </h2>
        <span class="push">
          {isActive ? (
            <TrustBadge trust={memory.trust} origin={memory.origin} />
          ) : (
            <StatusBadge status={memory.status} />
          )}
        </span>
      </header>
      <div class="row">
        <Whose user={memory.user} />
        {memory.namespace !== "user_preference" && (
          <Badge>
            <Text>{named(namespaces, memory.namespace)}</Text>
          </Badge>
        )}
      </div>
      <p class="memory-value">
        <Value value={memory.value} limit={isOpen ? 2000 : 240} />
      </p>
      {isActive && memory.trust !== "confirmed" && <Doubt memory={memory} />}
      {memory.pending_approval_id && <WaitingChange id={memory.pending_approval_id} />}
      <p class="meta">
        <Source of={memory} /> · <Time at={memory.updated_at} />
        {!hasLapsed && memory.expires_at && (
          <>
            {" · "}
            <Time at={memory.expires_at} isExpiry />
          </>
        )}
      </p>
      <footer>
        {isActive ? (
          <>
            <Button
              kind="quiet"
              icon={Pencil}
              onClick={() => openDialog(<EditDialog memory={memory} />)}
            >
              {t.edit}
            </Button>
            <Button
              kind="quiet"
              icon={Trash2}
              onClick={() => openDialog(<DeleteDialog memory={memory} />)}
            >
              {t.remove}
            </Button>
          </>
        ) : (
          <Button kind="quiet" icon={ArchiveRestore} onClick={restore}>
            {t.restore}
          </Button>
        )}
        {!isOpen && (
          <Button kind="quiet" icon={History} href={withPresentQuery(`#${path}`)}>
            {t.history}
          </Button>
        )}
        {isActive && (
          <span class="push">
            <Button
              kind="quiet"
              icon={Pin}
              label={t.pin}
              pressed={memory.always_recalled}
              onClick={pin}
            />
          </span>
        )}
      </footer>
    </article>
  );
}
