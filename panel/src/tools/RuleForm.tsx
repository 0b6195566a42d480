import { TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { named, plural, words } from "../lib/words";
import { Badge, Button, Callout, Checkbox, Select } from "../ui/controls";
import { Text } from "../ui/Text";
import { correct } from "./draft";
import { type Argument, argumentRoles, bases, effects } from "./model";
import type { Inventory, Limits, Rule, Tool } from "./model";

const t = words({
  profile: ["What it does", "它做什么"],
  effect: ["Effect", "作用"],
  unset: [
    (name: string, basis: string) => `${name} (${basis})`,
    (name: string, basis: string) => `${name}（${basis}）`,
  ],
  asking: ["Hold its calls", "何时拦下"],
  byGate: ["When the gate finds a reason", "闸门发现理由时"],
  byReview: ["Always, until it has limits", "总是拦下，除非设了限制"],
  always: ["Always", "总是拦下"],
  never: ["Only outside its limits", "仅在超出限制时"],
  neverWarning: [
    "Its calls will pass even when a stranger's text chose their values.",
    "即使参数值是陌生人的文字指定的，调用也会放行。",
  ],
  arguments: ["Arguments", "参数"],
  noArguments: ["It has no arguments.", "它没有参数。"],
  roleOf: [(name: string) => `Role of ${name}`, (name: string) => `${name} 的角色`],
  max: ["Most in one call", "单次上限"],
  max_per_day: ["Most for a user in a day", "每位用户每日上限"],
  seen: [
    (median: string, most: string) => `Median ${median}, largest ${most}.`,
    (median: string, most: string) => `中位数 ${median}，最大 ${most}。`,
  ],
  propose: [
    (max: string, daily: string) => `Use ${max} and ${daily}`,
    (max: string, daily: string) => `采用 ${max} 和 ${daily}`,
  ],
  domains: ["Allowed domains, if only some are", "允许的域名（留空则不限）"],
  values: ["Policy allows: ", "策略允许的值："],
  results: ["Its results", "它的结果"],
  trust: ["Trust", "信任程度"],
  none: ["Untrusted", "不可信"],
  fields: ["Ours, trust some fields", "自有工具，信任部分字段"],
  whole: ["Ours, trust all of it", "自有工具，全部信任"],
  advice: [
    "Trust only what no customer or outsider can write.",
    "只信任客户和外人都无法写入的内容。",
  ],
  caused: [
    (n: number) => `Under the running policy, its results lead to ${plural(n, "hold")}.`,
    (n: number) => `按当前策略，它的结果导致 ${n} 次拦截。`,
  ],
  holds: [(n: number) => plural(n, "hold"), (n: number) => `${n} 次拦截`],
  gaveOrders: [
    "Some of its results gave the agent orders. Don't trust the text that held them.",
    "它的部分结果曾向智能体下达指令。不要信任含有这些指令的文字。",
  ],
});

const FIRST_PARTY = "tool:first_party";

function Labelled({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface EntryProps {
  label: string;
  value: string | number | undefined;
  isAmount?: boolean;
  onDone: (typed: string) => void;
}

/** Counts once it is left. Until then a refresh of the page leaves what is typed alone. */
function Entry({ label, value = "", isAmount, onDone }: EntryProps) {
  const [typed, setTyped] = useState<string | null>(null);
  type Edit = { currentTarget: { value: string } };
  const shared = {
    value: typed ?? value,
    onInput: (event: Edit) => setTyped(event.currentTarget.value),
    onBlur: () => setTyped(null),
    onChange: (event: Edit) => onDone(event.currentTarget.value),
  };
  return (
    <Labelled label={label}>
      {isAmount ? (
        <input type="number" min="0" step="any" {...shared} />
      ) : (
        <input type="text" autocomplete="off" {...shared} />
      )}
    </Labelled>
  );
}

interface ArgumentProps {
  argument: Argument;
  limits: Limits;
  onChange: (limits: Limits) => void;
}

function Ceilings({ argument: { amounts }, limits, onChange }: ArgumentProps) {
  const field = (key: "max" | "max_per_day") => (
    <Entry
      label={t[key]}
      value={limits[key]}
      isAmount
      onDone={(typed) => onChange({ ...limits, [key]: typed ? Number(typed) : undefined })}
    />
  );
  return (
    <>
      {field("max")}
      {field("max_per_day")}
      {amounts && (
        <p class="row meta">
          {t.seen(amounts.median.toLocaleString(), amounts.largest.toLocaleString())}
          <Button
            onClick={() =>
              onChange({ ...limits, max: amounts.max, max_per_day: amounts.max_per_day })
            }
          >
            {t.propose(amounts.max.toLocaleString(), amounts.max_per_day.toLocaleString())}
          </Button>
        </p>
      )}
    </>
  );
}

function ArgumentRow(props: ArgumentProps) {
  const { argument, limits, onChange } = props;
  const role = limits.role ?? argument.default_role;
  const unset = t.unset(named(argumentRoles, argument.default_role), bases[argument.default_basis]);
  return (
    <li class="rule-fields">
      <label class="field">
        <code>
          <Text>{argument.name}</Text>
        </code>
        <Select
          label={t.roleOf(argument.name)}
          value={limits.role ?? ""}
          options={[["", unset], ...Object.entries(argumentRoles)]}
          onChange={(chosen) => onChange({ ...limits, role: chosen || undefined })}
        />
      </label>
      {(role === "amount" || (limits.max ?? limits.max_per_day) !== undefined) && (
        <Ceilings {...props} />
      )}
      {(role === "destination" || limits.domains) && (
        <Entry
          label={t.domains}
          value={limits.domains?.join(", ")}
          onDone={(typed) =>
            onChange({ ...limits, domains: typed.match(/[^\s,，]+/g) ?? undefined })
          }
        />
      )}
      {limits.values && (
        <p class="meta">
          {t.values}
          <Text>{limits.values.join(", ")}</Text>
        </p>
      )}
    </li>
  );
}

interface FormProps {
  tool: Tool;
  rule: Rule;
}

function Results({ tool, rule }: FormProps) {
  const fields = rule.trusted_fields ?? [];
  const [picksFields, setPicksFields] = useState(false);
  const trust = rule.trusted ? "whole" : fields.length > 0 || picksFields ? "fields" : "none";
  const set = (trusted: boolean, trustedFields: string[]) => {
    const isOurs = tool.rule.origin?.startsWith(FIRST_PARTY);
    const trusts = trusted || trustedFields.length > 0;
    const origin = trusts && !isOurs ? FIRST_PARTY : tool.rule.origin;
    correct(tool.name, { ...rule, origin, trusted, trusted_fields: trustedFields });
  };
  const choices = tool.result_fields.length > 0 ? ["none", "fields", "whole"] : ["none", "whole"];
  return (
    <section class="card stack">
      <h2>{t.results}</h2>
      <p class="lead">
        {tool.caused_holds > 0 && t.caused(tool.caused_holds)} {t.advice}
      </p>
      {tool.gave_orders && (
        <Callout tone="untrusted" icon={TriangleAlert}>
          {t.gaveOrders}
        </Callout>
      )}
      <div class="rule-fields">
        <Labelled label={t.trust}>
          <Select
            label={t.trust}
            value={trust}
            options={choices.map((choice) => [choice, t[choice as typeof trust]])}
            onChange={(chosen) => {
              setPicksFields(chosen === "fields");
              set(chosen === "whole", []);
            }}
          />
        </Labelled>
      </div>
      {trust === "fields" && (
        <ul class="result-fields">
          {tool.result_fields.map(({ name, holds }) => (
            <li key={name} class="row">
              <Checkbox
                label={name}
                checked={fields.includes(name)}
                onChange={(isOn) => {
                  setPicksFields(true);
                  set(false, isOn ? [...fields, name] : fields.filter((other) => other !== name));
                }}
              />
              {holds > 0 && <Badge tone="untrusted">{t.holds(holds)}</Badge>}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

export function RuleForm({ tool, rule, inventory }: FormProps & { inventory: Inventory }) {
  const limitsOf = new Map(Object.entries(rule.arguments ?? {}));
  const hasLimits = [...limitsOf.values()].some(
    ({ values, domains, max, max_per_day }) =>
      (values ?? domains ?? max ?? max_per_day) !== undefined,
  );
  const isReviewed = inventory.reviewed.includes(rule.effect ?? tool.default_effect) && !hasLimits;
  const unset = t.unset(named(effects, tool.default_effect), bases[tool.default_basis]);
  return (
    <>
      <section class="card stack">
        <h2>{t.profile}</h2>
        <div class="rule-fields">
          <Labelled label={t.effect}>
            <Select
              label={t.effect}
              value={rule.effect ?? ""}
              options={[["", unset], ...Object.entries(effects)]}
              onChange={(effect) => correct(tool.name, { ...rule, effect: effect || undefined })}
            />
          </Labelled>
          <Labelled label={t.asking}>
            <Select
              label={t.asking}
              value={rule.always_ask ? "always" : rule.always_allow ? "never" : ""}
              options={[
                ["", isReviewed ? t.byReview : t.byGate],
                ["always", t.always],
                ["never", t.never],
              ]}
              onChange={(when) =>
                correct(tool.name, {
                  ...rule,
                  always_ask: when === "always",
                  always_allow: when === "never",
                })
              }
            />
          </Labelled>
        </div>
        {rule.always_allow && (
          <Callout tone="danger" icon={TriangleAlert}>
            {t.neverWarning}
          </Callout>
        )}
        <h3>{t.arguments}</h3>
        {tool.arguments.length === 0 && <p class="lead">{t.noArguments}</p>}
        <ul class="stack">
          {tool.arguments.map((argument) => (
            <ArgumentRow
              key={argument.name}
              argument={argument}
              limits={limitsOf.get(argument.name) ?? {}}
              onChange={(limits) =>
                correct(tool.name, {
                  ...rule,
                  arguments: { ...rule.arguments, [argument.name]: limits },
                })
              }
            />
          ))}
        </ul>
      </section>
      <Results tool={tool} rule={rule} />
    </>
  );
}
