import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { ask, change } from "../lib/api";
import { useLoaded } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Callout, Checkbox } from "../ui/controls";
import { FormDialog } from "../ui/Dialog";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toast";
import { Items, type Traced } from "./Items";

const t = words({
  title: ["Revoke a source", "撤销来源"],
  text: [
    "This takes the source, and what derives from it, out of use in one step. You can undo it.",
    "一次性停用这个来源，以及由它衍生的内容。之后可以还原。",
  ],
  wide: ["Also what was merely written with it in view", "连同只是在它之后写下的内容"],
  changes: [(n: number) => plural(n, "change"), (n: number) => `${n} 处改动`],
  rest: [
    (n: number) => `Left unchanged: ${plural(n, "related item")}`,
    (n: number) => `另有 ${n} 项相关内容保持不变`,
  ],
  ran: [
    (n: number) =>
      `${plural(n, "call")} already ran. Revoking doesn't undo that: put it right where it happened.`,
    (n: number) => `有 ${n} 次调用已经执行。撤销无法挽回，请到实际发生的地方处理。`,
  ],
  revoke: ["Revoke", "撤销"],
  done: [
    (n: number) => `Revoked, with ${plural(n, "change")}.`,
    (n: number) => `已撤销，共 ${n} 处改动。`,
  ],
});

export interface Source {
  source: string;
  conversation?: string;
}

interface Preview {
  items: Traced[];
  changes: number;
  calls_run: number;
  digest: string;
}

function Plan({ items, changes, calls_run: ran }: Preview) {
  const rest = items.slice(changes);
  return (
    <>
      {ran > 0 && (
        <Callout tone="caution" icon={TriangleAlert}>
          {t.ran(ran)}
        </Callout>
      )}
      <section class="stack tight">
        <h3 class="label">{t.changes(changes)}</h3>
        <Items of={items.slice(0, changes)} />
      </section>
      {rest.length > 0 && (
        <details class="aside" open={ran > 0}>
          <summary>{t.rest(rest.length)}</summary>
          <Items
            of={rest.toSorted((a, b) => Number(b.kind === "call") - Number(a.kind === "call"))}
          />
        </details>
      )}
    </>
  );
}

export function RevokeDialog({ source, conversation }: Source) {
  const [wide, setWide] = useState(false);
  const request = { source, conversation, user: useViewer().user, wide };
  const preview = useLoaded(String(wide), () => ask<Preview>("/revocations/preview", request));
  const revoke = async (reason?: string) => {
    const body = { ...request, reason, digest: preview.data?.digest };
    toast(t.done((await change<Preview>("POST", "/revocations", body)).changes));
  };
  return (
    <FormDialog
      title={t.title}
      shape="wide"
      action={t.revoke}
      reason="required"
      isDangerous
      hasFields
      isReady={Boolean(preview.data?.changes)}
      onSubmit={revoke}
    >
      <p class="lead">{t.text}</p>
      <Loaded from={preview}>{(loaded) => <Plan {...loaded} />}</Loaded>
      <Checkbox label={t.wide} checked={wide} onChange={setWide} />
    </FormDialog>
  );
}
