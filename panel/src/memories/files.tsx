import { Info } from "lucide-preact";
import { useState } from "preact/hooks";
import { ask, change, download, withQuery } from "../lib/api";
import { useLoaded } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { ForOneUser } from "../shell/UserPicker";
import { Badge, Callout, Checkbox, Segments, type Tone } from "../ui/controls";
import { FormDialog } from "../ui/Dialog";
import { Failure, Loading } from "../ui/states";
import { Text } from "../ui/Text";
import { toast } from "../ui/toast";
import { type Change, Changes } from "./Changes";

const t = words({
  exportTitle: ["Export memories", "导出记忆"],
  exportText: [
    "Keep the file as a copy, or edit it in any editor and import it again.",
    "文件可以留作备份，也可以用任何编辑器修改后再导入。",
  ],
  format: ["Format", "格式"],
  download: ["Download", "下载"],
  importTitle: ["Import memories", "导入记忆"],
  file: ["File", "文件"],
  importText: [
    "Takes an export of Seamline or mem0, or the MCP memory server's file. You see what would change first.",
    "支持 Seamline、mem0 的导出文件，以及 MCP 记忆服务器的文件。导入前会先预览改动。",
  ],
  replace: [
    "Make the memories match the file, and delete the rest",
    "以文件为准，并删除文件中没有的记忆",
  ],
  confirm: ["I have read it: mark it as confirmed", "我已看过，标记为已确认"],
  import: ["Import", "导入"],
  imported: ["Imported.", "已导入。"],
  same: ["The file changes nothing.", "这个文件不会带来任何改动。"],
  blocked: [
    "Nothing can be imported until the blocked entries are taken out of the file.",
    "请先从文件中去掉被阻止的条目，否则无法导入。",
  ],
  line: [(n: number) => `line ${n}`, (n: number) => `第 ${n} 行`],
});

const effects = words({
  add: ["Add", "新增"],
  change: ["Change", "修改"],
  delete: ["Delete", "删除"],
  unchanged: ["Unchanged", "无变化"],
  skip: ["Skip", "跳过"],
  keep: ["Keep", "保留"],
  blocked: ["Blocked", "被阻止"],
});

const TONES: Record<string, Tone> = {
  add: "good",
  change: "accent",
  delete: "danger",
  blocked: "danger",
};

interface Import {
  status: "previewed" | "applied" | "unchanged" | "blocked";
  preview_id: string;
  counts: Record<keyof typeof effects, number>;
  notes: string[];
  changes: (Change & { line: number | null; effect: string; note: string | null })[];
}

export function ExportDialog() {
  const { user } = useViewer();
  const [format, setFormat] = useState("json");
  const save = () => download(withQuery("/memory-export", { user, format }), `memories.${format}`);
  return (
    <FormDialog title={t.exportTitle} action={t.download} isReady={user !== null} onSubmit={save}>
      <ForOneUser>
        {() => (
          <div class="stack">
            <p class="lead">{t.exportText}</p>
            <div>
              <Segments
                label={t.format}
                value={format}
                onChange={setFormat}
                options={[
                  ["json", "JSON"],
                  ["jsonl", "JSON Lines"],
                ]}
              />
            </div>
          </div>
        )}
      </ForOneUser>
    </FormDialog>
  );
}

function Preview({ counts, notes, changes }: Import) {
  return (
    <>
      <div class="row">
        {Object.entries(counts).map(
          ([effect, count]) =>
            count > 0 && <Badge tone={TONES[effect]}>{`${named(effects, effect)} ${count}`}</Badge>,
        )}
      </div>
      {counts.blocked > 0 && <Failure error={t.blocked} />}
      {notes.map((note) => (
        <Callout icon={Info}>
          <Text>{note}</Text>
        </Callout>
      ))}
      <Changes
        of={changes.map((one) =>
          ["keep", "skip"].includes(one.effect) ? { ...one, new_value: one.old_value } : one,
        )}
        empty={<p>{t.same}</p>}
        remark={({ line, effect, note }) => (
          <>
            <span class="meta">
              <Text>{[line && t.line(line), note].filter(Boolean).join(" · ")}</Text>
            </span>
            <span class="push">
              <Badge tone={TONES[effect]}>{named(effects, effect)}</Badge>
            </span>
          </>
        )}
      />
    </>
  );
}

export function ImportDialog() {
  const { user } = useViewer();
  const [chosen, setChosen] = useState<{ file: File; at: number }>();
  const [replaces, setReplaces] = useState(false);
  const [confirms, setConfirms] = useState(false);
  const path = withQuery("/memory-import", {
    user,
    mode: replaces ? "replace" : "merge",
    confirm: String(confirms),
  });
  const { data, error } = useLoaded(chosen ? `${chosen.at} ${path}` : null, () =>
    ask<Import>(path, chosen?.file),
  );
  const isReady =
    data?.counts.blocked === 0 && data.counts.add + data.counts.change + data.counts.delete > 0;

  const choose = (file?: File) => setChosen(file && { file, at: Date.now() });
  const apply = async (reason?: string) => {
    const query = { apply: "true", preview_id: data?.preview_id, reason };
    const { status } = await change<Import>("POST", withQuery(path, query), chosen?.file);
    if (status === "blocked") throw new Error(t.blocked);
    toast(status === "applied" ? t.imported : t.same);
  };
  return (
    <FormDialog
      title={t.importTitle}
      shape="wide"
      action={t.import}
      reason={isReady ? "optional" : undefined}
      hasFields
      isReady={isReady}
      onSubmit={apply}
    >
      <ForOneUser>
        {() => (
          <>
            <p class="lead">{t.importText}</p>
            <input
              type="file"
              aria-label={t.file}
              onChange={(event) => choose(event.currentTarget.files?.[0])}
            />
            <div class="stack tight">
              <Checkbox label={t.replace} checked={replaces} onChange={setReplaces} />
              <Checkbox label={t.confirm} checked={confirms} onChange={setConfirms} />
            </div>
            <Failure error={error} />
            {data ? <Preview {...data} /> : chosen && !error && <Loading />}
          </>
        )}
      </ForOneUser>
    </FormDialog>
  );
}
