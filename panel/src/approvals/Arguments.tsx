import { valueText } from "../lib/format";
import { parseJson } from "../lib/json";
import { LongText, Text } from "../ui/Text";
import type { Finding } from "./model";

function membersOf(value: unknown): [string, unknown][] | null {
  try {
    const parsed = typeof value === "string" ? parseJson(value) : value;
    const isObject = typeof parsed === "object" && parsed !== null && !Array.isArray(parsed);
    return isObject ? Object.entries(parsed) : null;
  } catch {
    return null;
  }
}

interface ArgumentsProps {
  of: unknown;
  findings: Finding[];
  limit?: number;
}

/** A call's arguments, with each value that got it held highlighted. */
export function Arguments({ of, findings, limit }: ArgumentsProps) {
  const members = membersOf(of);
  if (!members) {
    return (
      <pre>
        <LongText text={valueText(of)} limit={limit} />
      </pre>
    );
  }
  return (
    <dl class="arguments">
      {members.map(([name, value]) => {
        const text = valueText(value);
        const finding = findings.find(
          (f) => f.argument?.startsWith(name) && f.value && text.includes(f.value),
        );
        return (
          <>
            <dt>
              <Text>{name}</Text>
            </dt>
            <dd>
              <LongText text={text} mark={finding?.value ?? ""} limit={limit} />
            </dd>
          </>
        );
      })}
    </dl>
  );
}
