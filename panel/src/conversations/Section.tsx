import { Route } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { words } from "../lib/words";
import { Button } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { AskWhatToTrace } from "./Trace";

const t = words({
  title: ["Conversations", "对话"],
  lead: [
    "Everything the model read, and who wrote each part.",
    "模型读到的全部内容，以及每一段出自谁手。",
  ],
  all: ["All", "全部"],
  scan: ["Scan", "扫描"],
  revocations: ["Revoked", "撤销记录"],
  trace: ["Trace a value", "追溯某个值"],
});

export function ConversationSection({ children }: { children: ComponentChildren }) {
  const tabs: [string, string][] = [
    ["conversations", t.all],
    ["scan", t.scan],
    ["revocations", t.revocations],
  ];
  const trace = (
    <Button icon={Route} onClick={() => openDialog(<AskWhatToTrace />)}>
      {t.trace}
    </Button>
  );
  return (
    <Page title={t.title} lead={t.lead} tabs={tabs} actions={trace}>
      {children}
    </Page>
  );
}
