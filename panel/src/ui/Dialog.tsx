import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../lib/resource";
import { Store, useStore } from "../lib/store";
import { words } from "../lib/words";
import { Button, Field } from "./controls";
import { Failure } from "./states";
import { DrawerToast } from "./toast";

const t = words({
  close: ["Close", "关闭"],
  cancel: ["Cancel", "取消"],
  reason: ["Reason", "原因"],
  optionalReason: ["Reason (optional)", "原因（可不填）"],
  reasonHint: ["Kept in the audit log", "会记入审计日志"],
});

const opened = new Store<{ key: number; dialog: ComponentChildren } | null>(null);
let openings = 0;

/** Shows a dialog above the page. It stays while the list that it came from is redrawn. */
export const openDialog = (dialog: ComponentChildren) => opened.set({ key: ++openings, dialog });
export const closeDialog = () => opened.set(null);

export function OpenDialog() {
  const current = useStore(opened);
  return current && <div key={current.key}>{current.dialog}</div>;
}

interface DialogProps {
  title: string;
  shape?: "narrow" | "wide" | "drawer";
  onClose?: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, shape = "narrow", onClose = closeDialog, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) setTimeout(() => opener.focus());
    };
  }, []);
  // A click beside a form is ignored, since closing it would lose what was typed.
  const onClick = ({ target, offsetX }: MouseEvent) => {
    if (shape === "drawer" && target === element.current && offsetX < 0) onClose();
  };
  return (
    <dialog
      ref={element}
      class={shape}
      aria-labelledby={titleId}
      onClose={onClose}
      onClick={onClick}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <Button kind="quiet" icon={X} label={t.close} onClick={onClose} />
      </header>
      {children}
      {shape === "drawer" && <DrawerToast />}
    </dialog>
  );
}

interface FormDialogProps extends Pick<DialogProps, "title" | "shape"> {
  action: string;
  isDangerous?: boolean;
  isReady?: boolean;
  reason?: "required" | "optional";
  /** Whether the form's own fields come before the reason. */
  hasFields?: boolean;
  /** Fields that are seldom used, and come after it. */
  extras?: ComponentChildren;
  /** What is submitted. A failure is shown only while this stays the same. */
  subject?: unknown;
  onSubmit: (reason: string | undefined) => Promise<unknown>;
  children?: ComponentChildren;
}

/** Closes once `onSubmit` succeeds. If that fails, it says why and keeps what was typed. */
export function FormDialog({ reason, isReady = true, ...props }: FormDialogProps) {
  const [why, setWhy] = useState("");
  const { isBusy, error, run } = useAction();
  const submitted = useRef<unknown>(undefined);
  const submit = (event: Event) => {
    event.preventDefault();
    submitted.current = props.subject;
    const own = opened.value;
    run(async () => {
      await props.onSubmit(why.trim() || undefined);
      // It may have opened another in its place.
      if (opened.value === own) closeDialog();
    });
  };
  return (
    <Dialog title={props.title} shape={props.shape}>
      <form class="stack" onSubmit={submit}>
        {props.children}
        {reason && (
          <Field
            label={reason === "required" ? t.reason : t.optionalReason}
            placeholder={t.reasonHint}
            required={reason === "required"}
            autofocus={!props.hasFields}
            value={why}
            onChange={setWhy}
          />
        )}
        {props.extras}
        <footer>
          <Failure error={submitted.current === props.subject && error} />
          <Button onClick={closeDialog}>{t.cancel}</Button>
          <Button
            type="submit"
            kind={props.isDangerous ? "danger" : "primary"}
            disabled={isBusy || !isReady}
          >
            {props.action}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
