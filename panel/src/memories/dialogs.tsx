import { TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { ask, withQuery } from "../lib/api";
import { isConflict } from "../lib/errors";
import { valueText } from "../lib/format";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { Callout, Checkbox, Field } from "../ui/controls";
import { FormDialog } from "../ui/Dialog";
import { Diff, Value } from "../ui/Text";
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
    "The first is kept with the text below, and the others are deleted.",
    "第一条会保留并改为下面的内容，其余的会被删除。",
  ],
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
      expires_at: form.expires ? new Date(`${form.expires}T00:00`).toISOString() : undefined,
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
  const save = async (reason?: string) => {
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
  return (
    <FormDialog title={t.editTitle} action={t.save} reason="required" hasFields onSubmit={save}>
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
  onMerged?: () => void;
}

export function MergeDialog({ kept, others, onMerged }: MergeProps) {
  const [text, setText] = useState(valueText(kept.value));
  const merge = async (reason?: string) => {
    const body = {
      memory_ids: others.map((other) => other.memory_id),
      value: typedValue(text, kept.value),
      expected_version: kept.version,
      reason,
    };
    await write("POST", `${pathOf(kept)}/merge`, body, t.merged);
    onMerged?.();
  };
  return (
    <FormDialog
      title={t.mergeTitle(others.length + 1)}
      action={t.merge}
      reason="required"
      hasFields
      onSubmit={merge}
    >
      <ul class="stack tight">
        {[kept, ...others].map((memory) => (
          <li class="quote">
            <Value value={memory.value} limit={200} />
          </li>
        ))}
      </ul>
      <p class="lead">{t.mergeText}</p>
      <Field label={t.value} rows={3} required autofocus value={text} onChange={setText} />
    </FormDialog>
  );
}
