import { Merge, Sparkles } from "lucide-preact";
import { withQuery } from "../lib/api";
import { useResource } from "../lib/resource";
import { words } from "../lib/words";
import { ForOneUser } from "../shell/UserPicker";
import { Button } from "../ui/controls";
import { openDialog } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/states";
import { Value } from "../ui/Text";
import { Card } from "./Card";
import { MergeDialog } from "./dialogs";
import type { Memory } from "./model";
import { MemorySection } from "./Section";

const t = words({
  duplicates: ["Likely duplicates", "疑似重复"],
  alike: [(n: number) => `${n}% alike`, (n: number) => `相似度 ${n}%`],
  merge: ["Merge", "合并"],
  stale: ["Possibly out of date", "可能已过时"],
  tidy: ["Nothing to tidy", "没有需要整理的"],
  tidyText: [
    "Memories that say the same thing, or that have grown old, show up here.",
    "内容重复或年久未动的记忆会出现在这里。",
  ],
});

interface Duplicate {
  memories: [Memory, Memory];
  similarity_percent: number;
}

function Pair({ memories: [older, newer], similarity_percent: similarity }: Duplicate) {
  return (
    <li class="row">
      <div class="grow stack tight">
        <Value value={newer.value} limit={240} />
        <Value value={older.value} limit={240} />
      </div>
      <span class="meta">{t.alike(similarity)}</span>
      <Button
        icon={Merge}
        onClick={() => openDialog(<MergeDialog kept={newer} others={[older]} isSameFact />)}
      >
        {t.merge}
      </Button>
    </li>
  );
}

function Findings({ user }: { user: string }) {
  const query = { user, limit: 50 };
  const pairs = useResource<{ duplicates: Duplicate[] }>(withQuery("/memory-duplicates", query));
  const old = useResource<{ memories: Memory[] }>(withQuery("/memory-stale", query));
  const data = pairs.data && old.data && { ...pairs.data, ...old.data };
  return (
    <Loaded from={{ data, error: pairs.error ?? old.error }}>
      {({ duplicates, memories }) => (
        <>
          {duplicates.length > 0 && (
            <section class="stack">
              <h2>{t.duplicates}</h2>
              <ul class="card rows">
                {duplicates.map((pair) => (
                  <Pair {...pair} />
                ))}
              </ul>
            </section>
          )}
          {memories.length > 0 && (
            <section class="stack">
              <h2>{t.stale}</h2>
              <div class="cards">
                {memories.map((memory) => (
                  <Card key={memory.memory_id} memory={memory} />
                ))}
              </div>
            </section>
          )}
          {duplicates.length + memories.length === 0 && (
            <Empty icon={Sparkles} title={t.tidy} text={t.tidyText} />
          )}
        </>
      )}
    </Loaded>
  );
}

export function Tidy() {
  return (
    <MemorySection>
      <ForOneUser>{(user) => <Findings user={user} />}</ForOneUser>
    </MemorySection>
  );
}
