import { SearchX } from "lucide-preact";
import { fullTime } from "../lib/format";
import { words } from "../lib/words";
import { StatusBadge } from "../ui/labels";
import { Empty } from "../ui/states";
import { LongText } from "../ui/Text";
import { CallRow } from "./Calls";
import { DefinitionChange } from "./DefinitionChange";
import type { Corrections } from "./draft";
import type { Inventory, Tool } from "./model";
import { RuleForm } from "./RuleForm";

const t = words({
  missing: ["No tool of this name was seen in this period", "这段时间没有见到这个名称的工具"],
  definition: ["Its definition", "它的定义"],
  changed: [
    (when: string) => `Last changed ${when}:`,
    (when: string) => `最近一次变更于 ${when}：`,
  ],
  unchanged: [
    (when: string) => `Unchanged since it was first seen, ${when}.`,
    (when: string) => `自 ${when} 首次出现以来没有变更。`,
  ],
  unrecorded: ["No definition of it is on record.", "没有它的定义记录。"],
  examples: ["Recent calls", "最近的调用"],
});

function Definition({ tool: { description, first_seen, last_change } }: { tool: Tool }) {
  return (
    <section class="card stack tight">
      <h2>{t.definition}</h2>
      {description && (
        <p>
          <LongText text={description} limit={300} />
        </p>
      )}
      <p class="meta">
        {last_change
          ? t.changed(fullTime(last_change.at))
          : first_seen
            ? t.unchanged(fullTime(first_seen))
            : t.unrecorded}
      </p>
      {last_change && <DefinitionChange {...last_change} />}
    </section>
  );
}

interface ToolDetailsProps {
  name: string;
  inventory: Inventory;
  corrections: Corrections;
}

export function ToolDetails({ name, inventory, corrections }: ToolDetailsProps) {
  const tool = inventory.tools.find((one) => one.name === name);
  if (!tool) return <Empty icon={SearchX} title={t.missing} />;
  return (
    <>
      <Definition tool={tool} />
      <RuleForm tool={tool} rule={corrections.ruleOf(tool)} inventory={inventory} />
      {tool.examples.length > 0 && (
        <section class="stack tight" aria-label={t.examples}>
          <h2>{t.examples}</h2>
          <ul class="card rows">
            {tool.examples.map((call) => (
              <CallRow call={call}>
                <StatusBadge status={call.outcome === "passed" ? "released" : call.outcome} />
              </CallRow>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
