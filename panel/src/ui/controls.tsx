import { FileUp, type LucideIcon, Search } from "lucide-preact";
import type { ComponentChildren } from "preact";

export type Tone =
  "neutral" | "accent" | "good" | "caution" | "danger" | "untrusted" | "teal" | "violet";

interface ButtonProps {
  kind?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  href?: string;
  type?: "button" | "submit";
  disabled?: boolean;
  pressed?: boolean;
  onClick?: () => void;
  children?: ComponentChildren;
}

export function Button(props: ButtonProps) {
  const { kind = "plain", icon: Icon, label, href, type = "button", children } = props;
  const shared = {
    class: `button ${kind}${children ? "" : " square"}`,
    title: label,
    "aria-label": label,
    children: [Icon && <Icon aria-hidden />, children],
  };
  if (href) return <a href={href} {...shared} />;
  const { disabled, pressed, onClick } = props;
  return <button {...{ type, disabled, onClick }} aria-pressed={pressed} {...shared} />;
}

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ComponentChildren;
}

export function Badge({ tone = "neutral", icon: Icon, title, children }: BadgeProps) {
  return (
    <span class={`badge tone-${tone}`} title={title}>
      {Icon && <Icon aria-hidden />}
      <span>{children}</span>
    </span>
  );
}

export function Callout({ tone = "neutral", icon: Icon, children }: BadgeProps) {
  return (
    <div class={`callout tone-${tone}`}>
      {Icon && <Icon aria-hidden />}
      <div>{children}</div>
    </div>
  );
}

interface InputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

interface FieldProps extends InputProps {
  placeholder?: string;
  required?: boolean;
  autofocus?: boolean;
  rows?: number;
  type?: "date";
}

export function Field({ label, onChange, rows, type, ...shared }: FieldProps) {
  const onInput = (event: { currentTarget: { value: string } }) =>
    onChange(event.currentTarget.value);
  return (
    <label class="field">
      <span>{label}</span>
      {rows ? (
        <textarea rows={rows} onInput={onInput} {...shared} />
      ) : type === "date" ? (
        <input type="date" onInput={onInput} {...shared} />
      ) : (
        <input type="text" autocomplete="off" onInput={onInput} {...shared} />
      )}
    </label>
  );
}

interface FilePickerProps {
  label: string;
  name?: string;
  onChange: (file: File) => void;
}

export function FilePicker({ label, name, onChange }: FilePickerProps) {
  return (
    <label class="file-picker">
      <FileUp aria-hidden />
      <b>{name ?? label}</b>
      <input
        type="file"
        aria-label={label}
        // Without this, picking the same file again after mending it would go unnoticed.
        onClick={(event) => (event.currentTarget.value = "")}
        onChange={({ currentTarget: { files } }) => files?.[0] && onChange(files[0])}
      />
    </label>
  );
}

export function SearchBox({ label, value, onChange }: InputProps) {
  return (
    <label class="search">
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

interface ChoiceProps extends InputProps {
  /** Each as [value, what people read]. */
  options: [string, string][];
}

export function Select({ label, value, options, onChange }: ChoiceProps) {
  return (
    <select aria-label={label} value={value} onChange={(e) => onChange(e.currentTarget.value)}>
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments({ label, value, options, onChange }: ChoiceProps) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  hideLabel?: boolean;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Checkbox({ label, hideLabel, checked, onChange }: CheckboxProps) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={(e) => onChange(e.currentTarget.checked)}
      />
      <span class={hideLabel ? "unseen" : undefined}>{label}</span>
    </label>
  );
}
