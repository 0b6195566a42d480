import { Bell, CircleHelp, Eye, Hand, Pencil, Wrench } from "lucide-preact";
import { relativeTime } from "../lib/format";
import { named, plural, words } from "../lib/words";
import { Badge } from "../ui/controls";
import { Empty } from "../ui/states";
import { Text } from "../ui/Text";
import type { Corrections } from "./draft";
import { argumentRoles, bases, effects, linkToTool, type Tool } from "./model";

const t = words({
  none: ["No tools yet", "还没有工具"],
  noneText: [
    "They appear here once an agent offers them to its model through Seamline.",
    "智能体通过 Seamline 向模型提供工具后，它们会出现在这里。",
  ],
  calls: [(n: number) => plural(n, "call"), (n: number) => `${n} 次调用`],
  held: [(n: number) => `${n} held`, (n: number) => `${n} 次已拦下`],
  wouldHold: [(n: number) => `${n} would be held`, (n: number) => `${n} 次本应拦下`],
  caused: [
    (n: number) => `Its results lead to ${plural(n, "hold")}`,
    (n: number) => `其结果导致 ${n} 次拦截`,
  ],
  changed: [
    (when: string) => `Definition changed ${when}`,
    (when: string) => `定义有变更（${when}）`,
  ],
  unknown: ["Effect unknown", "作用未知"],
  corrected: ["Corrected, not in force", "已更正，未生效"],
});

export function ToolCounts({ tool }: { tool: Tool }) {
  return (
    <>
      {tool.last_change && (
        <Badge icon={Bell}>{t.changed(relativeTime(tool.last_change.at))}</Badge>
      )}
      {tool.caused_holds > 0 && <Badge>{t.caused(tool.caused_holds)}</Badge>}
      {tool.held > 0 && (
        <Badge tone="danger" icon={Hand}>
          {t.held(tool.held)}
        </Badge>
      )}
      {tool.would_hold > 0 && (
        <Badge tone="untrusted" icon={Eye}>
          {t.wouldHold(tool.would_hold)}
        </Badge>
      )}
      <span class="meta">{t.calls(tool.calls)}</span>
    </>
  );
}

const isUnknown = ({ effect, basis }: Tool) => effect === "unknown" && basis === "guess";

function EffectBadge({ tool }: { tool: Tool }) {
  if (isUnknown(tool)) {
    return (
      <Badge tone="danger" icon={CircleHelp}>
        {t.unknown}
      </Badge>
    );
  }
  return (
    <Badge tone={tool.basis === "guess" ? "neutral" : "teal"}>
      {named(effects, tool.effect)} · {bases[tool.basis]}
    </Badge>
  );
}

// What needs the owner's attention comes first.
const attention = (tool: Tool) =>
  (isUnknown(tool) ? tool.calls : tool.held + tool.would_hold) + tool.caused_holds;

export function ToolList({ tools, corrections }: { tools: Tool[]; corrections: Corrections }) {
  if (tools.length === 0) return <Empty icon={Wrench} title={t.none} text={t.noneText} />;
  return (
    <div class="card rows tool-list">
      {tools
        .toSorted((a, b) => attention(b) - attention(a) || b.calls - a.calls)
        .map((tool) => (
          <a key={tool.name} class="row" href={linkToTool(tool.name)}>
            <div class="grow">
              <div class="row">
                <h2>
                  <code>
                    <Text>{tool.name}</Text>
                  </code>
                </h2>
                <EffectBadge tool={tool} />
                {corrections.rules.has(tool.name) && (
                  <Badge tone="accent" icon={Pencil}>
                    {t.corrected}
                  </Badge>
                )}
              </div>
              <p class="meta">
                <Text>
                  {tool.arguments
                    .map(({ name, role }) => `${name}: ${named(argumentRoles, role)}`)
                    .join(" · ")}
                </Text>
              </p>
            </div>
            <div class="row">
              <ToolCounts tool={tool} />
            </div>
          </a>
        ))}
    </div>
  );
}
