import { Download, Plus, Upload } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { words } from "../lib/words";
import { Button } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { Page } from "../ui/Page";
import { AddDialog } from "./dialogs";
import { ExportDialog } from "./Export";
import { ImportDialog } from "./Import";

const t = words({
  title: ["Memories", "记忆"],
  lead: [
    "What the assistant remembers, and where each part came from.",
    "助手记住了什么，每一条又从何而来。",
  ],
  all: ["All", "全部"],
  tidy: ["Tidy up", "整理"],
  snapshots: ["Snapshots", "快照"],
  grants: ["Always allowed", "始终允许"],
  add: ["Add memory", "添加记忆"],
  import: ["Import", "导入"],
  export: ["Export", "导出"],
});

export function MemorySection({ children }: { children: ComponentChildren }) {
  const actions = (
    <>
      <Button icon={Upload} onClick={() => openDialog(<ImportDialog />)}>
        {t.import}
      </Button>
      <Button icon={Download} onClick={() => openDialog(<ExportDialog />)}>
        {t.export}
      </Button>
      <Button kind="primary" icon={Plus} onClick={() => openDialog(<AddDialog />)}>
        {t.add}
      </Button>
    </>
  );
  const tabs: [string, string][] = [
    ["memories", t.all],
    ["tidy", t.tidy],
    ["snapshots", t.snapshots],
    ["grants", t.grants],
  ];
  return (
    <Page title={t.title} lead={t.lead} actions={actions} tabs={tabs}>
      {children}
    </Page>
  );
}
