import { language } from "./preferences";

const SECONDS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
];
const WEEK = 7 * 86_400;

// Building a formatter costs far more than using one, and a list shows hundreds of times.
function formatters(locale: string) {
  return {
    relative: new Intl.RelativeTimeFormat(locale, { numeric: "auto" }),
    full: new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "medium" }),
    date: new Intl.DateTimeFormat(locale, { dateStyle: "medium" }),
    day: new Intl.DateTimeFormat(locale, { month: "short", day: "numeric", timeZone: "UTC" }),
  };
}
const FORMATTERS = { en: formatters("en"), zh: formatters("zh-CN") };
const current = () => FORMATTERS[language.value];

export const fullTime = (time: string) => current().full.format(new Date(time));
export const utcDay = (day: string) => current().day.format(new Date(day));

/** For a date field, and back: the day in the reader's time zone, which starts at midnight. */
export const dayOf = (time: string | null) => (time ? new Date(time).toLocaleDateString("sv") : "");
export const startOf = (day: string) => (day ? new Date(`${day}T00:00`).toISOString() : undefined);

export function relativeTime(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  if (Math.abs(seconds) > WEEK) return current().date.format(new Date(time));
  const unit = SECONDS.find(([, length]) => Math.abs(seconds) >= length);
  if (!unit) return language.value === "zh" ? "刚刚" : "just now";
  return current().relative.format(Math.round(seconds / unit[1]), unit[0]);
}

export function duration(seconds: number): string {
  const [unit, length] = SECONDS.find(([, size]) => seconds >= size) ?? ["second", 1];
  return Math.round(seconds / length).toLocaleString(language.value, { style: "unit", unit });
}

export function percent(share: number): string {
  return share.toLocaleString(language.value, { style: "percent" });
}

/** A stored value as people read and edit it: a text as it is, and all else as JSON. */
export function valueText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2);
}
