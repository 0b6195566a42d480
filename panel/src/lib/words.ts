import { language } from "./preferences";

type Phrase = string | ((...values: never[]) => string);
type Words<T extends Record<string, [Phrase, Phrase]>> = { readonly [K in keyof T]: T[K][0] };

const tables = new WeakMap<object, Record<string, [Phrase, Phrase]>>();

/** Takes each phrase as [English, Chinese], and gives it in the language in use when it is read. */
export function words<T extends Record<string, [Phrase, Phrase]>>(pairs: T): Words<T> {
  const phrases = {};
  for (const [name, [english, chinese]] of Object.entries(pairs)) {
    Object.defineProperty(phrases, name, {
      enumerable: true,
      get: () => (language.value === "zh" ? chinese : english),
    });
  }
  tables.set(phrases, pairs);
  return phrases as Words<T>;
}

/** Each name of a table from `words`, with its phrase in both languages. */
export function inBothLanguages(phrases: Readonly<Record<string, string>>): [string, string][] {
  return Object.entries(tables.get(phrases) ?? {}).map(([name, pair]) => [name, pair.join(" ")]);
}

/** The phrase for a name that the API sent. A name that has none stands for itself. */
export function named(phrases: Readonly<Record<string, string>>, name: string, otherwise = name) {
  return (Object.hasOwn(phrases, name) ? phrases[name] : undefined) ?? otherwise;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
