import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { words } from "../lib/words";
import { Diff, Text } from "../ui/Text";
import { Listed } from "../ui/states";

const AT_ONCE = 100;

const t = words({ unnamed: ["Note", "笔记"] });

export interface Change {
  memory_id: string | null;
  key: string | null;
  old_value: unknown;
  new_value: unknown;
}

interface ChangesProps<T> {
  of: T[];
  empty: ComponentChildren;
  /** What stands beside the memory's name. */
  remark: (change: T) => ComponentChildren;
}

/** How memories differ: between two snapshots, or between a file and the store. */
export function Changes<T extends Change>({ of, empty, remark }: ChangesProps<T>) {
  const [count, setCount] = useState(AT_ONCE);
  const more = of.length > count ? () => setCount(count + AT_ONCE) : undefined;
  return (
    <Listed from={{ data: of.slice(0, count), more }} empty={empty}>
      {(changes) => (
        <ul class="card rows">
          {changes.map((change) => (
            <li class="stack tight">
              <div class="row">
                <a
                  href={change.memory_id ? `#/memories/${change.memory_id}` : undefined}
                  class="label"
                >
                  <Text>{change.key ?? t.unnamed}</Text>
                </a>
                {remark(change)}
              </div>
              <Diff before={change.old_value ?? ""} after={change.new_value ?? ""} />
            </li>
          ))}
        </ul>
      )}
    </Listed>
  );
}
