import { words } from "../lib/words";
import { Diff, Text } from "../ui/Text";
import { Arguments } from "./Arguments";
import { type Approval, type HeldChange, heldValues } from "./model";

const t = words({
  call: ["The agent asked to run", "智能体请求执行"],
  change: ["A conversation asked to change", "有对话请求修改"],
  add: ["A conversation asked to add", "有对话请求添加"],
  remove: ["A conversation asked to delete", "有对话请求删除"],
  merge: ["A conversation asked to merge others into", "有对话请求把其他记忆并入"],
  aMemory: ["a memory", "一条记忆"],
});

function verbOf({ details }: HeldChange): string {
  if (details.action === "delete") return t.remove;
  if (details.action === "merge") return t.merge;
  return details.old_value == null ? t.add : t.change;
}

export function Heading({ approval }: { approval: Approval }) {
  const [verb, name] =
    approval.kind === "call"
      ? [t.call, approval.details.tool]
      : [verbOf(approval), approval.details.key];
  return (
    <>
      {verb}{" "}
      {name ? (
        <code>
          <Text>{name}</Text>
        </code>
      ) : (
        t.aMemory
      )}
    </>
  );
}

/** What is about to be decided. The list behind a dialog may have moved since the click. */
export function Gist({ approval }: { approval: Approval }) {
  const { kind, details } = approval;
  return (
    <div class="stack tight">
      <p>
        <Heading approval={approval} />
      </p>
      {kind === "call" ? (
        <Arguments of={details.arguments} findings={heldValues(approval)} />
      ) : (
        <div class="quote">
          <Diff before={details.old_value} after={details.new_value} />
        </div>
      )}
    </div>
  );
}
