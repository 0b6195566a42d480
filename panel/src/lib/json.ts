declare global {
  interface JSON {
    rawJSON?: (text: string) => unknown;
  }
}

const LONG_NUMBER = /[\d.]{16}/;

/** Keeps every digit of a long number, such as an account, which a double would round. */
export function parseJson(text: string): unknown {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? "";
    const isRounded =
      typeof value === "number" && LONG_NUMBER.test(source) && `${value}` !== source;
    return isRounded && JSON.rawJSON ? JSON.rawJSON(source) : value;
  });
}
