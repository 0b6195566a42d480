import type { ComponentChildren } from "preact";
import { usePaged } from "../lib/resource";
import { nouns } from "../ui/labels";
import { Diff, Text } from "../ui/Text";
import { Listed } from "../ui/states";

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
  /** What stands below its value. */
  footnote?: (change: T) => ComponentChildren;
}

/** How memories differ: between two snapshots, or between a file and the store. */
export function Changes<T extends Change>({ of, empty, remark, footnote }: ChangesProps<T>) {
  return (
    <Listed from={usePaged(of)} empty={empty}>
      {(changes) => (
        <ul class="card rows">
          {changes.map((change) => (
            <li class="stack tight">
              <div class="row">
                <a
                  href={change.memory_id ? `#/memories/${change.memory_id}` : undefined}
                  class="label"
                >
                  <Text>{change.key ?? nouns.unnamed}</Text>
                </a>
                {remark(change)}
              </div>
              <Diff before={change.old_value} after={change.new_value} />
              {footnote?.(change)}
            </li>
          ))}
        </ul>
      )}
    </Listed>
  );
}
