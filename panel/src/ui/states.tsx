import { CircleAlert, CloudOff, type LucideIcon, SearchX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { refresh } from "../lib/api";
import { explain, isNotFound } from "../lib/errors";
import { language } from "../lib/preferences";
import type { List, Resource } from "../lib/resource";
import { words } from "../lib/words";
import { Button, Callout } from "./controls";
import { Text } from "./Text";

const t = words({
  loading: ["Loading", "正在加载"],
  failed: ["This couldn't be loaded", "加载失败"],
  retry: ["Try again", "重试"],
  missing: ["Not found", "没有找到"],
  particulars: ["Details", "详细信息（英文）"],
  more: ["Show more", "显示更多"],
});

/** The server's own words. They are in English, so the Chinese panel folds them away. */
export function Particulars({ children }: { children?: string }) {
  if (!children) return null;
  const text = (
    <p class="meta" lang="en">
      <Text>{children}</Text>
    </p>
  );
  if (language.value === "en") return text;
  return (
    <details class="aside">
      <summary>{t.particulars}</summary>
      {text}
    </details>
  );
}

export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  const { text, particulars } = explain(error);
  return (
    <div role="alert">
      <Callout tone="danger" icon={CircleAlert}>
        <p>{text}</p>
        <Particulars>{particulars}</Particulars>
      </Callout>
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: string;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon aria-hidden />
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status" aria-label={t.loading} aria-busy>
      <i />
      <i />
      <i />
    </div>
  );
}

interface LoadedProps<T> {
  from: Resource<T>;
  children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ from: { data, error }, children }: LoadedProps<T>) {
  if (data !== undefined) return <>{children(data)}</>;
  if (!error) return <Loading />;
  const { text, particulars } = explain(error);
  if (isNotFound(error)) return <Empty icon={SearchX} title={t.missing} text={text} />;
  return (
    <Empty icon={CloudOff} title={t.failed} text={text}>
      <Particulars>{particulars}</Particulars>
      <Button onClick={refresh}>{t.retry}</Button>
    </Empty>
  );
}

interface ListedProps<T> {
  from: List<T>;
  empty: ComponentChildren;
  children: (items: T[]) => ComponentChildren;
}

export function Listed<T>({ from, empty, children }: ListedProps<T>) {
  return (
    <Loaded from={from}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : empty}
          <Failure error={from.error} />
          {from.more && (
            <div class="more">
              <Button onClick={from.more}>{t.more}</Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
