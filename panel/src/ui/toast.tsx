import { CircleAlert, CircleCheck } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explain } from "../lib/errors";
import { Store, useStore } from "../lib/store";

const SHOWN_MS = 5000;
const latest = new Store<{ text: string; isError: boolean } | null>(null);

export const toast = (text: string) => latest.set({ text, isError: false });
export const toastError = (error: unknown) =>
  latest.set({ text: explain(error).text, isError: true });

/** For a button that acts at once: says how it went. */
export function report(work: Promise<unknown>, success?: string): void {
  work.then(() => success && toast(success), toastError);
}

export function Toast() {
  const message = useStore(latest);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!message) return;
    // As a popover, it lies above an open dialog.
    element.current?.showPopover();
    const timer = setTimeout(() => latest.set(null), SHOWN_MS);
    return () => {
      clearTimeout(timer);
      element.current?.hidePopover();
    };
  }, [message]);
  return (
    <div role="status">
      <div ref={element} class="toast" popover="manual">
        {message?.isError ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
        {message?.text}
      </div>
    </div>
  );
}
