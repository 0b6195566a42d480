import { ArrowLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { linkToList, route } from "../lib/route";
import { useStore } from "../lib/store";
import { Text } from "./Text";

interface PageProps {
  title: string;
  lead?: ComponentChildren;
  /** Each link as [page, its name]. */
  back?: [string, string];
  tabs?: [string, string][];
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, lead, back, tabs, actions, children }: PageProps) {
  const page = useStore(route).page || tabs?.[0]?.[0];
  // Browsers keep and sync titles, so a page that is named by stored text takes its list's name.
  const name = back?.[1] ?? title;
  useEffect(() => void (document.title = `${name} · Seamline`), [name]);
  return (
    <div class="page">
      <header class="page-head">
        <div>
          {back && (
            <a class="back" href={linkToList(back[0])}>
              <ArrowLeft aria-hidden />
              {back[1]}
            </a>
          )}
          <h1>
            <Text>{title}</Text>
          </h1>
          {lead && <div class="lead">{lead}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {tabs && (
        <nav class="tabs" aria-label={title}>
          {tabs.map(([target, text]) => (
            <a href={`#/${target}`} aria-current={target === page ? "page" : undefined}>
              {text}
            </a>
          ))}
        </nav>
      )}
      {children}
    </div>
  );
}
