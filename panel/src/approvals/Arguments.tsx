import { valueText } from "../lib/format";
import { LongText, Text } from "../ui/Text";
import type { Finding } from "./model";

interface ArgumentsProps {
  of: unknown;
  findings: Pick<Finding, "argument" | "value">[];
  limit?: number;
}

/** A call's arguments, with each value that got it held highlighted. */
export function Arguments({ of, findings, limit }: ArgumentsProps) {
  // The API gives arguments that it couldn't read as a string. Parsing that here would hide one
  // value of a repeated key, and the tool might use just that one.
  if (typeof of !== "object" || of === null || Array.isArray(of)) {
    return (
      <pre>
        <LongText text={valueText(of)} limit={limit} />
      </pre>
    );
  }
  return (
    <dl class="arguments">
      {Object.entries(of).map(([name, value]) => {
        const marks = findings.flatMap((f) => (f.argument?.startsWith(name) && f.value) || []);
        return (
          <>
            <dt>
              <Text>{name}</Text>
            </dt>
            <dd>
              <LongText text={valueText(value)} marks={marks} limit={limit} />
            </dd>
          </>
        );
      })}
    </dl>
  );
}
