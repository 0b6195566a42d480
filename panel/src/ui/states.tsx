import { CircleAlert, CloudOff, type LucideIcon, SearchX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { ApiError, refresh } from "../lib/api";
import type { List, Resource } from "../lib/resource";
import { named, words } from "../lib/words";
import { Button, Callout } from "./controls";

const t = words({
  loading: ["Loading", "正在加载"],
  failed: ["This couldn't be loaded", "加载失败"],
  retry: ["Try again", "重试"],
  missing: ["Not found", "没有找到"],
  missingWhy: [
    "It doesn't exist any more, or it isn't yours to see.",
    "它已不存在，或者你无权查看。",
  ],
  more: ["Show more", "显示更多"],
});

const errors = words({
  unreachable: [
    "Seamline isn't answering. Check that it is running, and your connection.",
    "Seamline 没有响应。请检查它是否在运行，以及网络是否正常。",
  ],
  stale: ["Things have changed since this was shown.", "显示之后，情况已经发生了变化。"],
  expired: ["This request has expired.", "这项请求已过期。"],
  approved: ["This was approved already.", "这项请求已被批准。"],
  rejected: ["This was rejected already.", "这项请求已被拒绝。"],
});

export function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const sentence = message.charAt(0).toUpperCase() + message.slice(1);
  return error instanceof ApiError ? named(errors, error.code, sentence) : sentence;
}

export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <div role="alert">
      <Callout tone="danger" icon={CircleAlert}>
        {explain(error)}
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
  if (error instanceof ApiError && error.status === 404) {
    return <Empty icon={SearchX} title={t.missing} text={t.missingWhy} />;
  }
  return (
    <Empty icon={CloudOff} title={t.failed} text={explain(error)}>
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
