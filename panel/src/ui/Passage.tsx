import type { ComponentChildren } from "preact";
import { words } from "../lib/words";
import { nouns } from "./labels";
import { OriginBadge } from "./origins";

const t = words({ inContext: ["See it in the conversation", "在对话中查看"] });

interface PassageProps {
  turn?: number | null;
  origin?: string | null;
  href?: string;
  children: ComponentChildren;
}

/** Untrusted words, with where they stand. */
export function Passage({ turn, origin, href, children }: PassageProps) {
  return (
    <figure class="passage tone-untrusted">
      <figcaption class="row">
        {turn != null && <b>{nouns.turn(turn)}</b>}
        {origin && <OriginBadge origin={origin} />}
      </figcaption>
      <blockquote>{children}</blockquote>
      {href && (
        <a class="meta" href={href}>
          {t.inContext}
        </a>
      )}
    </figure>
  );
}
