import { Brain, Merge, SearchX } from "lucide-preact";
import { withQuery } from "../lib/api";
import { useList, useResource, useSettled } from "../lib/resource";
import { type Route, setQuery } from "../lib/route";
import { useViewer } from "../lib/viewer";
import { named, plural, words } from "../lib/words";
import { Button, SearchBox, Select } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { namespaces, statuses } from "../ui/labels";
import { SelectionBar, useSelection } from "../ui/selection";
import { Empty, Listed } from "../ui/states";
import { trusts } from "../ui/trust";
import { Card } from "./Card";
import { MergeDialog } from "./dialogs";
import { HistoryDrawer } from "./History";
import type { Memory } from "./model";
import { MemorySection } from "./Section";

const t = words({
  search: ["Search memories", "搜索记忆"],
  trust: ["Trust", "可信度"],
  anyTrust: ["Any trust", "全部可信度"],
  namespace: ["Namespace", "命名空间"],
  anyNamespace: ["All namespaces", "全部命名空间"],
  status: ["Status", "状态"],
  total: [
    (n: number) => plural(n, "memory", "memories"),
    (n: number) => `共 ${n.toLocaleString("zh")} 条记忆`,
  ],
  select: ["Select to merge", "选中以合并"],
  merge: ["Merge", "合并"],
  none: ["Nothing is remembered yet", "还没有任何记忆"],
  noneText: [
    "Tell the assistant “remember that…”, add a memory here, or import a file.",
    "对助手说“记住……”，或在这里添加、从文件导入。",
  ],
  noMatch: ["No memory matches", "没有符合条件的记忆"],
  clearFilters: ["Clear the search and filters", "清除搜索和筛选"],
});

interface Summary {
  active: number;
  namespaces: { namespace: string }[];
}

const NO_FILTER = { q: "", trust: "", namespace: "", status: "" };

export function Memories({ id, query: address }: Route) {
  const { user } = useViewer();
  const read = (name: string) => address.get(name) ?? "";
  const filter = {
    q: read("q"),
    trust: read("trust"),
    namespace: read("namespace"),
    status: read("status"),
  };
  const selection = useSelection<Memory>((memory) => memory.memory_id);
  const query = { ...filter, q: useSettled(filter.q.trim()) };
  // An id names one memory, whatever has become of it.
  const status = query.q.startsWith("mem_") ? "all" : query.status;
  const list = useList<Memory>(withQuery("/memories", { user, ...query, status }), "memories");
  const summary = useResource<Summary>(user && withQuery("/memory-summary", { user })).data;
  const isFiltered = Object.values(query).some(Boolean);

  const bind = (name: keyof typeof filter) => ({
    value: filter[name],
    onChange: (value: string) => setQuery({ [name]: value }),
  });
  const known = (summary?.namespaces ?? list.data ?? []).map(({ namespace }) => namespace);
  const spaces = [
    ...new Set([...(summary ? [] : Object.keys(namespaces)), ...known, filter.namespace]),
  ].filter(Boolean);
  // What was ticked may have changed since, or be hidden by a search.
  const [kept, ...others] = selection.picked.map(
    (one) => list.data?.find(({ memory_id: id }) => id === one.memory_id) ?? one,
  );
  const selector = (memory: Memory) =>
    memory.status === "active" && selection.checkbox(memory, t.select);
  const empty = isFiltered ? (
    <Empty icon={SearchX} title={t.noMatch}>
      <Button onClick={() => setQuery(NO_FILTER)}>{t.clearFilters}</Button>
    </Empty>
  ) : (
    <Empty icon={Brain} title={t.none} text={t.noneText} />
  );

  return (
    <MemorySection>
      <div class="toolbar">
        <SearchBox label={t.search} {...bind("q")} />
        <Select
          label={t.trust}
          {...bind("trust")}
          options={[["", t.anyTrust], ...Object.entries(trusts)]}
        />
        {(spaces.length > 1 || filter.namespace) && (
          <Select
            label={t.namespace}
            {...bind("namespace")}
            options={[
              ["", t.anyNamespace],
              ...spaces.map((s): [string, string] => [s, named(namespaces, s)]),
            ]}
          />
        )}
        <Select
          label={t.status}
          {...bind("status")}
          options={[
            ["", statuses.active],
            ["deleted", statuses.deleted],
            ["expired", statuses.expired],
            ["quarantined", statuses.quarantined],
          ]}
        />
        {summary && !isFiltered && <span class="meta push">{t.total(summary.active)}</span>}
      </div>
      <Listed from={list} empty={empty}>
        {(memories) => (
          <div class="cards">
            {memories.map((memory) => (
              <Card key={memory.memory_id} memory={memory} selector={selector(memory)} />
            ))}
          </div>
        )}
      </Listed>
      {kept && (
        <SelectionBar count={others.length + 1} onClear={selection.clear}>
          <Button
            kind="primary"
            icon={Merge}
            disabled={others.length === 0}
            onClick={() =>
              openDialog(<MergeDialog kept={kept} others={others} onMerged={selection.clear} />)
            }
          >
            {t.merge}
          </Button>
        </SelectionBar>
      )}
      {id && <HistoryDrawer id={id} />}
    </MemorySection>
  );
}
