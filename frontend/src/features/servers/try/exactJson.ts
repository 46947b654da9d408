// JSON whose numbers keep every digit. JSON.parse rounds an integer above 2^53, such as a 64-bit id, and not every
// web view that shows this page has JSON.rawJSON.

// While the built-in functions work, such a number is a string that starts with this mark, which no text can foresee.
const MARK = `number-${crypto.getRandomValues(new Uint32Array(4)).join("-")}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A number that JavaScript would not write back as it was written. */
export class ExactNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toJSON() {
    return MARK + this.text;
  }
}

/** Reads the text of a JSON number. */
export const exactNumber = (text: string) => (String(Number(text)) === text ? Number(text) : new ExactNumber(text));

/** Like JSON.parse, but a number that would change becomes an ExactNumber. */
export function parseExact(json: string): unknown {
  // A syntax error has to point into the text as it was typed.
  JSON.parse(json);
  const marked = json.replace(STRING_OR_NUMBER, (token) => (token.startsWith('"') ? token : `"${MARK}${token}"`));
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(MARK) ? exactNumber(value.slice(MARK.length)) : value,
  );
}

/** Like JSON.stringify, for what parseExact gave. */
export const stringifyExact = (value: unknown, indent?: number) =>
  JSON.stringify(value, null, indent).replace(MARKED, "$1");
