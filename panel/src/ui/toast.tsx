import { CircleAlert, CircleCheck } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { noteAction } from "../lib/clicks";
import { explain } from "../lib/errors";
import { Store, useStore } from "../lib/store";
import { words } from "../lib/words";
import { Text } from "./Text";

const t = words({ undo: ["Undo", "撤回"], undone: ["Undone.", "已撤回。"] });

const SHOWN_MS = 5000;
const SHOWN_WITH_UNDO_MS = 15_000;

type Undo = () => Promise<unknown>;

const latest = new Store<{ text: string; isError: boolean; undo?: Undo } | null>(null);
// All that lies outside an open dialog is inert, so a drawer shows the toast itself.
const isDrawerOpen = new Store(false);

export const toast = (text: string, undo?: Undo) => latest.set({ text, isError: false, undo });
export const toastError = (error: unknown) =>
  latest.set({ text: explain(error).text, isError: true });

/** For a button that acts at once: says how it went. */
export function report(work: Promise<unknown>, success?: string, undo?: Undo): void {
  noteAction();
  work.then(() => success && toast(success, undo), toastError);
}

function Message() {
  const message = useStore(latest);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!message) return;
    // As a popover, it lies above an open dialog.
    element.current?.showPopover();
    const timer = setTimeout(() => latest.set(null), message.undo ? SHOWN_WITH_UNDO_MS : SHOWN_MS);
    return () => {
      clearTimeout(timer);
      element.current?.hidePopover();
    };
  }, [message]);
  const takeBack = (undo: Undo) => () => {
    latest.set(null);
    report(undo(), t.undone);
  };
  return (
    <div role="status">
      <div ref={element} class="toast" popover="manual">
        {message?.isError ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
        <Text>{message?.text ?? ""}</Text>
        {message?.undo && (
          <button type="button" onClick={takeBack(message.undo)}>
            {t.undo}
          </button>
        )}
      </div>
    </div>
  );
}

export const Toast = () => (useStore(isDrawerOpen) ? null : <Message />);

export function DrawerToast() {
  useLayoutEffect(() => {
    isDrawerOpen.set(true);
    return () => isDrawerOpen.set(false);
  }, []);
  return <Message />;
}
