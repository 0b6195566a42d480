import { useState } from "preact/hooks";
import { ask, change } from "../lib/api";
import { useLoaded } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { plural, words } from "../lib/words";
import { Checkbox } from "../ui/controls";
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
  digest: string;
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
      <Loaded from={preview}>{({ items }) => <Items of={items} />}</Loaded>
      <Checkbox label={t.wide} checked={wide} onChange={setWide} />
    </FormDialog>
  );
}
