import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { ApiError, ask, change, withQuery } from "../lib/api";
import { isConflict } from "../lib/errors";
import { dayOf, fullTime, startOf, valueText } from "../lib/format";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { Callout, Checkbox, Field } from "../ui/controls";
import { FormDialog } from "../ui/Dialog";
import { Diff, Text, Value } from "../ui/Text";
import { toast } from "../ui/toast";
import { type Memory, typedValue, type Version, write } from "./model";

const t = words({
  addTitle: ["Add a memory", "添加记忆"],
  add: ["Add", "添加"],
  added: ["Memory added.", "记忆已添加。"],
  value: ["What to remember", "要记住的内容"],
  valueHint: ["I go to bed at 11 pm", "我晚上 11 点睡觉"],
  key: ["Name (optional)", "名称（可不填）"],
  keyHint: ["bedtime", "睡觉时间"],
  user: ["User", "用户"],
  namespace: ["Namespace", "命名空间"],
  advanced: ["More options", "更多选项"],
  expires: ["Forget on", "遗忘日期"],
  keepBoth: ["Keep any memory that this contradicts", "保留与此矛盾的已有记忆"],
  taken: [
    "A memory has this name already. Edit that one, or pick another name.",
    "已有同名的记忆。请修改那一条，或换一个名称。",
  ],
  editTitle: ["Edit memory", "修改记忆"],
  save: ["Save", "保存"],
  saved: ["Saved.", "已保存。"],
  overtaken: [
    "It changed while you were editing. It now says:",
    "你编辑期间它已被改动，现在的内容是：",
  ],
  notSaved: [
    "Nothing was saved. Save again to replace that too.",
    "尚未保存。再次保存会把新的内容一并替换。",
  ],
  deleteTitle: ["Delete this memory?", "删除这条记忆？"],
  deleteText: [
    "The assistant will no longer recall it. You can restore it later.",
    "助手将不再想起它。之后仍可恢复。",
  ],
  remove: ["Delete", "删除"],
  deleted: ["Deleted.", "已删除。"],
  rollbackTitle: [(n: number) => `Roll back to version ${n}?`, (n: number) => `回滚到版本 ${n}？`],
  rollbackText: [
    "This adds a new version, so nothing is lost.",
    "回滚会新增一个版本，不会丢失任何内容。",
  ],
  rollback: ["Roll back", "回滚"],
  rolledBack: ["Rolled back.", "已回滚。"],
  mergeTitle: [(n: number) => `Merge ${n} memories`, (n: number) => `合并 ${n} 条记忆`],
  mergeText: [
    "They become one memory, which says only what you leave below.",
    "它们会合并为一条，只保留下面的内容。",
  ],
  named: [(key: string) => `It is named ${key}.`, (key: string) => `名称为 ${key}。`],
  namesLost: [
    (keys: string) => `These names go: ${keys}.`,
    (keys: string) => `以下名称将不再使用：${keys}。`,
  ],
  pinned: ["It is always recalled.", "它会被始终想起。"],
  lasts: ["It doesn't expire.", "它不会过期。"],
  lastsUntil: [
    (time: string) => `It expires on ${time}.`,
    (time: string) => `它将于 ${time} 过期。`,
  ],
  notMerged: [
    "Nothing was merged: one of them has changed meanwhile. Read them again above.",
    "尚未合并：其中一条在此期间被改动了，请重新查看上面的内容。",
  ],
  restoreTitle: ["Restore this memory?", "恢复这条记忆？"],
  restoreText: [
    "Its expiry has passed. Pick a new one, or leave it empty to keep it as long as its namespace allows.",
    "它的过期时间已过。请选择新的日期；留空则在命名空间允许的期限内一直保留。",
  ],
  restore: ["Restore", "恢复"],
  restored: ["Restored.", "已恢复。"],
  merge: ["Merge", "合并"],
  merged: ["Merged.", "已合并。"],
});

const pathOf = (memory: Memory) => `/memories/${memory.memory_id}`;

export function AddDialog() {
  const viewer = useViewer();
  const [form, setForm] = useState({ value: "", key: "", user: "", namespace: "", expires: "" });
  const [keepsBoth, setKeepsBoth] = useState(true);
  const bind = (name: keyof typeof form) => ({
    label: t[name],
    value: form[name],
    onChange: (text: string) => setForm({ ...form, [name]: text }),
  });
  const add = async () => {
    const key = form.key.trim() || undefined;
    const body = {
      user: viewer.user ?? form.user,
      value: form.value,
      namespace: form.namespace.trim() || undefined,
      expires_at: startOf(form.expires),
      ...(key ? { key, expected_version: 0 } : { keep_both: keepsBoth }),
      reason: keepsBoth ? undefined : t.addTitle,
    };
    await write("POST", "/memories", body, t.added).catch((error: unknown) => {
      throw isConflict(error) ? new Error(t.taken) : error;
    });
  };
  return (
    <FormDialog title={t.addTitle} action={t.add} onSubmit={add}>
      <Field {...bind("value")} placeholder={t.valueHint} rows={3} required autofocus />
      <Field {...bind("key")} placeholder={t.keyHint} />
      {viewer.user === null && <Field {...bind("user")} required />}
      <details>
        <summary class="meta">{t.advanced}</summary>
        <div class="stack">
          <Field {...bind("namespace")} placeholder="user_preference" />
          <Field {...bind("expires")} type="date" />
          <Checkbox label={t.keepBoth} checked={keepsBoth} onChange={setKeepsBoth} />
        </div>
      </details>
    </FormDialog>
  );
}

export function EditDialog({ memory }: { memory: Memory }) {
  const [text, setText] = useState(valueText(memory.value));
  const [seen, setSeen] = useState(memory);
  const [expires, setExpires] = useState(dayOf(memory.expires_at));
  const hasNewExpiry = expires !== dayOf(memory.expires_at);
  const isOnlyExpiry = hasNewExpiry && text === valueText(memory.value);
  const saveValue = async (reason?: string) => {
    const body = { value: typedValue(text, memory.value), reason, expected_version: seen.version };
    try {
      await write("PATCH", pathOf(memory), body, t.saved);
    } catch (error) {
      const latest = isConflict(error) ? await ask<Memory>(pathOf(memory)) : seen;
      if (latest.version === seen.version) throw error;
      setSeen(latest);
      throw new Error(t.notSaved);
    }
  };
  const save = async (reason?: string) => {
    if (!isOnlyExpiry) await saveValue(reason);
    if (!hasNewExpiry) return;
    await change("POST", `${pathOf(memory)}/settings`, {
      expires_at: startOf(expires) ?? "never",
      reason,
    });
    toast(t.saved);
  };
  return (
    <FormDialog
      title={t.editTitle}
      action={t.save}
      reason={isOnlyExpiry ? "optional" : "required"}
      hasFields
      extras={<Field label={t.expires} type="date" value={expires} onChange={setExpires} />}
      onSubmit={save}
    >
      {seen !== memory && (
        <Callout tone="caution" icon={TriangleAlert}>
          <p>{t.overtaken}</p>
          <Diff before={memory.value} after={seen.value} />
        </Callout>
      )}
      <Field label={t.value} rows={4} required autofocus value={text} onChange={setText} />
    </FormDialog>
  );
}

export function DeleteDialog({ memory }: { memory: Memory }) {
  const remove = (reason?: string) => {
    const path = withQuery(pathOf(memory), { reason, expected_version: memory.version });
    return write("DELETE", path, undefined, t.deleted);
  };
  return (
    <FormDialog
      title={t.deleteTitle}
      action={t.remove}
      reason="required"
      isDangerous
      onSubmit={remove}
    >
      <div class="quote">
        <Value value={memory.value} />
      </div>
      <p class="lead">{t.deleteText}</p>
    </FormDialog>
  );
}

export function RestoreDialog({ memory }: { memory: Memory }) {
  const [expires, setExpires] = useState("");
  const restore = () =>
    write("POST", `${pathOf(memory)}/restore`, { expires_at: startOf(expires) }, t.restored);
  return (
    <FormDialog title={t.restoreTitle} action={t.restore} onSubmit={restore}>
      <div class="quote">
        <Value value={memory.value} />
      </div>
      <p class="lead">{t.restoreText}</p>
      <Field label={t.expires} type="date" value={expires} onChange={setExpires} />
    </FormDialog>
  );
}

export function RollbackDialog({ memory, to }: { memory: Memory; to: Version }) {
  const rollBack = (reason?: string) => {
    const body = { version: to.version, reason, expected_version: memory.version };
    return write("POST", `${pathOf(memory)}/rollback`, body, t.rolledBack);
  };
  return (
    <FormDialog
      title={t.rollbackTitle(to.version)}
      action={t.rollback}
      reason="required"
      onSubmit={rollBack}
    >
      <div class="quote">
        <Diff before={memory.value} after={to.value} />
      </div>
      <p class="lead">{t.rollbackText}</p>
    </FormDialog>
  );
}

interface MergeProps {
  kept: Memory;
  others: Memory[];
  /** They say the same, so the text of the one that is kept is enough. */
  isSameFact?: boolean;
  onMerged?: () => void;
}

/** The name, recall and expiry that the server gives the merged memory. */
function mergedSettings(memories: Memory[]): string {
  const [key, ...lost] = memories.flatMap((memory) => memory.key ?? []);
  const expiries = memories.flatMap((memory) => memory.expires_at ?? []).sort();
  const last = expiries.length === memories.length && expiries.at(-1);
  return [
    key && t.named(key),
    lost.length > 0 && t.namesLost(lost.join(", ")),
    memories.some((memory) => memory.always_recalled) && t.pinned,
    last ? t.lastsUntil(fullTime(last)) : expiries.length > 0 && t.lasts,
  ]
    .filter(Boolean)
    .join(" ");
}

export function MergeDialog({ kept, others, isSameFact, onMerged }: MergeProps) {
  const [seen, setSeen] = useState([kept, ...others]);
  const isOne = isSameFact ?? typeof kept.value !== "string";
  const textOf = (memories: Memory[]) =>
    [
      ...new Set(memories.slice(0, isOne ? 1 : undefined).map(({ value }) => valueText(value))),
    ].join("\n");
  const [typed, setTyped] = useState<string>();
  const text = typed ?? textOf(seen);
  const merge = async (reason?: string) => {
    const body = {
      memory_ids: others.map((other) => other.memory_id),
      value: typedValue(text, kept.value),
      expected_version: seen[0]?.version,
      expected_versions: Object.fromEntries(
        seen.slice(1).map((one) => [one.memory_id, one.version]),
      ),
      reason,
    };
    try {
      await write("POST", `${pathOf(kept)}/merge`, body, t.merged);
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "stale") throw error;
      setSeen(await Promise.all(seen.map((memory) => ask<Memory>(pathOf(memory)))));
      throw new Error(t.notMerged);
    }
    onMerged?.();
  };
  return (
    <FormDialog
      title={t.mergeTitle(seen.length)}
      action={t.merge}
      reason="required"
      hasFields
      onSubmit={merge}
    >
      <ul class="stack tight">
        {seen.map((memory) => (
          <li class="quote">
            <Value value={memory.value} limit={Infinity} />
          </li>
        ))}
      </ul>
      <p class="lead">
        <Text>{`${t.mergeText} ${mergedSettings(seen)}`}</Text>
      </p>
      <Field label={t.value} rows={3} required autofocus value={text} onChange={setTyped} />
    </FormDialog>
  );
}
