import { Diff } from "../ui/Text";

export function DefinitionChange({ before = "", after = "" }: { before?: string; after?: string }) {
  return (
    <div class="quote definition">
      <Diff before={before} after={after} />
    </div>
  );
}
