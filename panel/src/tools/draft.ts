import { ask, token } from "../lib/api";
import { useSettled } from "../lib/resource";
import { Store, useStore } from "../lib/store";
import { useViewer } from "../lib/viewer";
import { type Inventory, type Level, type Rule, type Tool, type Trial, useReplay } from "./model";

const DRAFT_KEY = "seamline.policy-draft";

/** Corrections that aren't in the configuration file. They live in this tab alone. */
interface Draft {
  level?: Level;
  rules: [tool: string, rule: Rule][];
}

const draft = new Store(JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? '{"rules":[]}') as Draft);
draft.subscribe(() => sessionStorage.setItem(DRAFT_KEY, JSON.stringify(draft.value)));

export const discardDraft = () => draft.set({ rules: [] });
export const chooseLevel = (level: Level) => draft.set({ ...draft.value, level });
token.subscribe(discardDraft);

export function correct(tool: string, rule: Rule): void {
  const others = draft.value.rules.filter(([name]) => name !== tool);
  draft.set({ ...draft.value, rules: [...others, [tool, rule]] });
}

/** One spelling for rules that say the same. Empty for one that says nothing. */
function spelling(value: unknown): string {
  if (value === undefined || value === false) return "";
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const parts = Object.entries(value)
    .map(([key, member]) => [Array.isArray(value) ? "" : JSON.stringify(key), spelling(member)])
    .filter(([, member]) => member)
    .map((pair) => pair.join(":"));
  return parts.length > 0 ? `{${parts.sort().join()}}` : "";
}

export interface Corrections {
  level: Level;
  /** Only those that differ from the running policy. */
  rules: Map<string, Rule>;
  ruleOf: (tool: Tool) => Rule;
}

export function useCorrections({ level, tools }: Inventory): Corrections {
  const { level: chosen, rules: drafted } = useStore(draft);
  const running = new Map(tools.map((tool) => [tool.name, spelling(tool.rule)]));
  const rules = new Map(
    drafted.filter(([name, rule]) => spelling(rule) !== (running.get(name) ?? "")),
  );
  return {
    // Whoever observes is on the way to `balanced`.
    level: chosen ?? (level === "observe" ? "balanced" : level),
    rules,
    ruleOf: (tool) => rules.get(tool.name) ?? tool.rule,
  };
}

/** Has no data while it is behind the corrections, so that it never shows an older verdict. */
export function useTrial({ level, rules }: Corrections, days: number) {
  const { user } = useViewer();
  const wanted = JSON.stringify({ user, days, level, tools: Object.fromEntries(rules) });
  const request = useSettled(wanted);
  const trial = useReplay(request, () =>
    ask<Trial>("/policy-trials", JSON.parse(request) as object),
  );
  return request === wanted ? trial : {};
}
