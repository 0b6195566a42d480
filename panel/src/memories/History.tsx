import { Route, Undo2 } from "lucide-preact";
import { useResource } from "../lib/resource";
import { go, withPresentQuery } from "../lib/route";
import { named, plural, words } from "../lib/words";
import { Badge, Button } from "../ui/controls";
import { Dialog, openDialog } from "../ui/Dialog";
import { Actor, statuses } from "../ui/labels";
import { Loaded } from "../ui/states";
import { Diff, Text, Time, Value } from "../ui/Text";
import { TrustBadge } from "../ui/trust";
import { TraceDialog } from "../conversations/Trace";
import { Card, Source } from "./Card";
import { RollbackDialog } from "./dialogs";
import { changers, type MemoryWithHistory, ownReasons, type Version } from "./model";

const t = words({
  title: ["Memory", "记忆"],
  history: ["History", "历史"],
  version: [(n: number) => `Version ${n}`, (n: number) => `版本 ${n}`],
  current: ["Current", "当前"],
  approvedBy: ["approved by ", "批准人："],
  reason: ["Reason: ", "原因："],
  rollback: ["Roll back to this", "回滚到此版本"],
  trace: ["Trace", "追溯"],
  folded: [
    (n: number) => `${plural(n, "older version")}, folded`,
    (n: number) => `${n} 个更早的版本已折叠`,
  ],
});

interface StepProps {
  memory: MemoryWithHistory;
  version: Version;
  previous?: Version;
}

function Step({ memory, version, previous }: StepProps) {
  const isCurrent = version.version === memory.version;
  const isLive = version.status === "active";
  const rollBack = () => openDialog(<RollbackDialog memory={memory} to={version} />);
  return (
    <li class="stack tight" aria-current={isCurrent || undefined}>
      <div class="row">
        <b>{t.version(version.version)}</b>
        <span class="meta">
          <Time at={version.changed_at} />
        </span>
        <span class="push row">
          {isCurrent && (
            <span class="wide-only">
              <Badge tone="accent">{t.current}</Badge>
            </span>
          )}
          <TrustBadge trust={version.trust} origin={version.origin} />
        </span>
      </div>
      <div class="quote">
        {previous ? (
          <Diff
            before={previous.status === "active" ? previous.value : null}
            after={isLive ? version.value : null}
          />
        ) : (
          <Value value={version.value} />
        )}
      </div>
      {version.reason && (
        <p class="meta">
          {t.reason}
          <Text>{named(ownReasons, version.reason_code ?? "", version.reason)}</Text>
        </p>
      )}
      <div class="row">
        <p class="meta grow">
          {version.status === "quarantined"
            ? statuses.quarantined
            : named(changers, version.changed_by)}{" "}
          ·{" "}
          {version.changed_by === "model_propose" ? (
            <Source of={version} />
          ) : (
            <Actor label={version.proposed_by} />
          )}
          {version.approved_by && (
            <>
              {` · ${t.approvedBy}`}
              <Actor label={version.approved_by} />
            </>
          )}
        </p>
        {!isCurrent && isLive && (
          <Button icon={Undo2} onClick={rollBack}>
            {t.rollback}
          </Button>
        )}
      </div>
    </li>
  );
}

export function HistoryDrawer({ id }: { id: string }) {
  const loaded = useResource<MemoryWithHistory>(`/memories/${id}`);
  return (
    <Dialog title={t.title} shape="drawer" onClose={() => go(withPresentQuery("#/memories"))}>
      <Loaded from={loaded}>
        {(memory) => (
          <div class="stack">
            <Card memory={memory} isOpen />
            <div class="row">
              <h3>{t.history}</h3>
              <span class="push">
                <Button
                  kind="quiet"
                  icon={Route}
                  onClick={() => openDialog(<TraceDialog source={id} />)}
                >
                  {t.trace}
                </Button>
              </span>
            </div>
            <ol class="versions">
              {memory.history
                .map((version, index) => (
                  <Step
                    key={version.version}
                    memory={memory}
                    version={version}
                    previous={memory.history[index - 1]}
                  />
                ))
                .reverse()}
              {memory.folded && (
                <li class="stack tight">
                  <b>{t.folded(memory.folded.versions)}</b>
                  <div class="quote">
                    <Diff before={memory.folded.first_value} after={memory.folded.last_value} />
                  </div>
                </li>
              )}
            </ol>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
