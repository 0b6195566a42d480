import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { words } from "../lib/words";
import { Button, Checkbox } from "./controls";

const t = words({
  selected: [(n: number) => `${n} selected`, (n: number) => `已选 ${n} 项`],
  clear: ["Clear", "清除"],
});

/** The items of a list that are ticked, in the order of ticking. They outlast a new search. */
export function useSelection<T>(idOf: (item: T) => string) {
  const [picked, setPicked] = useState<T[]>([]);
  const checkbox = (item: T, label: string) => {
    const others = picked.filter((other) => idOf(other) !== idOf(item));
    return (
      <Checkbox
        label={label}
        hideLabel
        checked={others.length < picked.length}
        onChange={(on) => setPicked(on ? [...others, item] : others)}
      />
    );
  };
  return { picked, setPicked, checkbox, clear: () => setPicked([]) };
}

interface SelectionBarProps {
  count: number;
  onClear: () => void;
  children: ComponentChildren;
}

export function SelectionBar({ count, onClear, children }: SelectionBarProps) {
  return (
    <div class="selection row">
      <b>{t.selected(count)}</b>
      <Button kind="quiet" onClick={onClear}>
        {t.clear}
      </Button>
      {children}
    </div>
  );
}
