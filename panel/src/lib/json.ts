declare global {
  interface JSON {
    rawJSON?: (text: string) => unknown;
  }
}

/** Keeps every digit of a long number, such as an account, which a double would round. */
export function parseJson(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? "";
    const isRounded = /^-?\d{16,}$/.test(source) && !Number.isSafeInteger(value);
    return isRounded && JSON.rawJSON ? JSON.rawJSON(source) : value;
  });
}
