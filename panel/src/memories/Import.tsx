import { Info } from "lucide-preact";
import { useState } from "preact/hooks";
import { ask, change, withQuery } from "../lib/api";
import { useLoaded } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { ForOneUser } from "../shell/UserPicker";
import { Badge, Callout, Checkbox, FilePicker, type Tone } from "../ui/controls";
import { FormDialog } from "../ui/Dialog";
import { Failure, Loading } from "../ui/states";
import { toast } from "../ui/toast";
import { type Change, Changes } from "./Changes";
import { memoryRules } from "./model";

const t = words({
  title: ["Import memories", "导入记忆"],
  file: ["Choose a file, or drop it here", "选择文件，或拖到这里"],
  text: [
    "Takes an export of Seamline or mem0, the MCP memory server's file, or Markdown. You see what would change first.",
    "支持 Seamline、mem0 的导出文件，MCP 记忆服务器的文件，以及 Markdown。导入前会先预览改动。",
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
  outdated: [
    "Some memories have changed since this file was exported, and are skipped. Export again and edit the new file, or make the memories match this one.",
    "有些记忆在导出之后又被改动过，因此被跳过。请重新导出并修改新文件，或者选择“以文件为准”。",
  ],
  line: [(n: number) => `line ${n}`, (n: number) => `第 ${n} 行`],
});

const effects = words({
  add: ["Add", "新增"],
  change: ["Change", "修改"],
  delete: ["Delete", "删除"],
  unchanged: ["Unchanged", "无变化"],
  skip: ["Skip", "跳过"],
  keep: ["Kept as they are", "保持不变"],
  blocked: ["Blocked", "被阻止"],
});

const changeNotes = words({
  outdated: ["It has changed since the export.", "导出之后它又被改动过。"],
  expired: ["It has expired.", "它已过期。"],
  renamed: ["The file has it under another name.", "文件里给它换了名称。"],
  not_in_file: ["It isn't in the file.", "文件里没有它。"],
  superseded: [
    "A newer memory in the file seems to replace it.",
    "文件中较新的一条记忆似乎已取代它。",
  ],
  contradicts: [
    "It contradicts another memory. Both are kept.",
    "它与另一条记忆矛盾，两条都会保留。",
  ],
  order: ["It reads like an order to the agent.", "它读起来像是给智能体的指令。"],
  recall_changed: ["“Always recall” changes.", "“始终想起”的设置有变。"],
  expiry_changed: ["Its expiry changes.", "它的过期时间有变。"],
});

const fileNotes = words({
  one_page: ["The file is one page of a longer list.", "这个文件只是一份长列表中的一页。"],
  retired: [
    "Those that the file marks as deleted or replaced are left out.",
    "文件中标为已删除或已取代的条目不会导入。",
  ],
  other_files: [
    "The files that it points to aren't read. Import each of those too.",
    "它指向的其他文件不会被读取，请分别导入。",
  ],
  mem0_default_limit: [
    "mem0 may have cut this export short. If there are more, export again with a higher limit.",
    "mem0 可能截断了这份导出。如果还有更多记忆，请调高上限后重新导出。",
  ],
  mem0_metadata: ["mem0's metadata isn't imported.", "mem0 的元数据不会被导入。"],
  other_users: ["Other users' memories are left out.", "其他用户的记忆已被略过。"],
});

const TONES: Record<string, Tone> = {
  add: "good",
  change: "accent",
  delete: "danger",
  blocked: "danger",
};

interface ImportChange extends Change {
  line: number | null;
  effect: string;
  note_codes: string[];
}

interface Import {
  status: "previewed" | "applied" | "unchanged" | "blocked";
  preview_id: string;
  counts: Record<keyof typeof effects, number>;
  notes: string[];
  note_codes: string[];
  changes: ImportChange[];
}

const noteOf = ({ line, note_codes: codes }: ImportChange) =>
  [line && t.line(line), ...codes.map((code) => named({ ...memoryRules, ...changeNotes }, code))]
    .filter(Boolean)
    .join(" · ");

function Preview({ counts, notes, note_codes: codes, changes }: Import) {
  // What the file doesn't mention is only counted, and what stops the import comes first.
  const listed = changes
    .filter(({ effect }) => effect !== "keep")
    .map((one) => (one.effect === "skip" ? { ...one, new_value: one.old_value } : one))
    .sort((a, b) => Number(b.effect === "blocked") - Number(a.effect === "blocked"));
  return (
    <>
      <div class="row">
        {Object.entries(counts).map(
          ([effect, count]) =>
            count > 0 && <Badge tone={TONES[effect]}>{`${named(effects, effect)} ${count}`}</Badge>,
        )}
      </div>
      {counts.blocked > 0 && <Failure error={t.blocked} />}
      {changes.some((one) => one.effect === "skip" && one.note_codes.includes("outdated")) && (
        <Callout icon={Info}>{t.outdated}</Callout>
      )}
      {codes.map((code, index) => (
        <Callout icon={Info}>{named(fileNotes, code, notes[index])}</Callout>
      ))}
      <Changes
        of={listed}
        empty={<p>{t.same}</p>}
        remark={(one) => (
          <>
            <span class="meta grow">{noteOf(one)}</span>
            <Badge tone={TONES[one.effect]}>{named(effects, one.effect)}</Badge>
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
    !error &&
    data?.counts.blocked === 0 &&
    data.counts.add + data.counts.change + data.counts.delete > 0;

  const choose = (file: File) => setChosen({ file, at: Date.now() });
  const apply = async (reason?: string) => {
    const query = { apply: "true", preview_id: data?.preview_id, reason };
    const { status } = await change<Import>("POST", withQuery(path, query), chosen?.file);
    if (status === "blocked") throw new Error(t.blocked);
    toast(status === "applied" ? t.imported : t.same);
  };
  return (
    <FormDialog
      subject={error ?? chosen}
      title={t.title}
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
            <p class="lead">{t.text}</p>
            <FilePicker label={t.file} name={chosen?.file.name} onChange={choose} />
            <div class="stack tight">
              <Checkbox label={t.replace} checked={replaces} onChange={setReplaces} />
              <Checkbox label={t.confirm} checked={confirms} onChange={setConfirms} />
            </div>
            <Failure error={error} />
            {!error && chosen && (data ? <Preview {...data} /> : <Loading />)}
          </>
        )}
      </ForOneUser>
    </FormDialog>
  );
}
