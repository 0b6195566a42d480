import { Ban, Undo2 } from "lucide-preact";
import { change, withQuery } from "../lib/api";
import { useList } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Button } from "../ui/controls";
import { FormDialog, openDialog } from "../ui/Dialog";
import { Actor, StatusBadge } from "../ui/labels";
import { Empty, Listed } from "../ui/states";
import { Text, Time } from "../ui/Text";
import { toast } from "../ui/toast";
import { Items, type Traced } from "./Items";
import { ConversationSection } from "./Section";

const t = words({
  none: ["Nothing has been revoked", "还没有撤销过任何内容"],
  noneText: [
    "If a turn proves to be poisoned, revoke it from its conversation. It is listed here, and can be undone.",
    "如果发现某一轮被投毒，可以在对话中撤销它。记录会列在这里，并且可以还原。",
  ],
  changes: [(n: number) => plural(n, "change"), (n: number) => `${n} 处改动`],
  undo: ["Undo", "还原"],
  undoTitle: ["Undo this revocation?", "还原这次撤销？"],
  undoText: ["The model will see the source again.", "模型会再次看到这个来源。"],
  undone: ["Undone.", "已还原。"],
  kept: [
    (n: number) => `Undone, apart from ${plural(n, "item")} that changed since.`,
    (n: number) => `已还原；有 ${n} 项后来又被改动过，保持不变。`,
  ],
});

interface Revocation {
  id: string;
  status: "applied" | "undone";
  reason: string;
  by: string;
  at: string;
  changes: number;
  items: Traced[];
  kept: string[];
}

function UndoDialog({ id }: { id: string }) {
  const undo = async (reason?: string) => {
    const { kept } = await change<Revocation>("POST", `/revocations/${id}/undo`, { reason });
    toast(kept.length > 0 ? t.kept(kept.length) : t.undone);
  };
  return (
    <FormDialog title={t.undoTitle} action={t.undo} reason="optional" onSubmit={undo}>
      <p class="lead">{t.undoText}</p>
    </FormDialog>
  );
}

export function Revocations() {
  const path = withQuery("/revocations", { user: useViewer().user });
  const list = useList<Revocation>(path, "revocations", 20);
  return (
    <ConversationSection>
      <Listed from={list} empty={<Empty icon={Ban} title={t.none} text={t.noneText} />}>
        {(revocations) =>
          revocations.map(({ id, status, reason, by, at, changes, items }) => (
            <article key={id} class="card stack tight">
              <div class="row">
                <div class="grow">
                  <h2>
                    <Text>{reason}</Text>
                  </h2>
                  <p class="meta">
                    <Actor label={by} /> · <Time at={at} />
                  </p>
                </div>
                <StatusBadge status={status} />
                {status === "applied" && (
                  <Button icon={Undo2} onClick={() => openDialog(<UndoDialog id={id} />)}>
                    {t.undo}
                  </Button>
                )}
              </div>
              <details>
                <summary class="meta">{t.changes(changes)}</summary>
                <Items of={items.filter(({ action }) => action !== "none")} />
              </details>
            </article>
          ))
        }
      </Listed>
    </ConversationSection>
  );
}
