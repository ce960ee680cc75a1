import type { Token } from "stream-json/core/parser.js";
import type { Budgets } from "../json/budgets.js";
import { DocumentRecord, type Field } from "./document-record.js";
import { TextBuffer } from "./text-buffer.js";

/** What a format wants of a document. Paths are member names and `*` for items, joined by slashes. */
export interface DocumentShape {
  /** The path of each kind of record, with the paths of its fields. The field "" is the record itself. */
  readonly records: Readonly<Record<string, readonly string[]>>;
  /** Lets a large field go by, given those that came before it. */
  skips?(field: string, record: DocumentRecord): boolean;
  record(record: DocumentRecord): void;
  end(): void;
}

interface Place {
  readonly children: Map<string, Place>;
  record?: string;
  field?: string;
}

interface Level {
  readonly place: Place;
  readonly isArray: boolean;
}

/** A value that is being collected, or passed over when it has no `field`. */
interface Inner {
  readonly place: Place | undefined;
  readonly field: string | undefined;
  readonly line: number;
  readonly text: TextBuffer | undefined;
  readonly isString: boolean;
  depth: number;
  needsComma: boolean;
}

const SPARE_LENGTH = 2 ** 20;
const NEEDS_ESCAPE = /[^ -\ud7ff]|["\\]/;
const PUNCTUATION: Partial<Record<Token["name"], string>> = {
  startObject: "{",
  endObject: "}",
  startArray: "[",
  endArray: "]",
  startString: '"',
  endString: '"',
};

/** Follows tokens through a document. Fields become text again, so that budgets apply before parsing. */
export class DocumentWalker {
  readonly #shape: DocumentShape;
  readonly #root: Place = { children: new Map() };
  readonly #levels: Level[] = [];
  /** A body may be in base64, and a stream holds more than its messages. */
  readonly #longestField: number;
  #name = "";
  #record: DocumentRecord | undefined;
  #inner: Inner | undefined;

  constructor(shape: DocumentShape, budgets: Budgets) {
    this.#shape = shape;
    this.#longestField = (budgets.maxMessageBytes * 4) / 3 + SPARE_LENGTH;
    for (const [path, fields] of Object.entries(shape.records)) {
      const place = descend(this.#root, path);
      place.record = path;
      for (const field of fields) descend(place, field).field = field;
    }
  }

  get isOutside(): boolean {
    return this.#levels.length === 0 && this.#inner === undefined;
  }

  /** Where the unfinished record starts. */
  get recordLine(): number | undefined {
    return this.#record?.line;
  }

  token(token: Token, line: number): void {
    if (this.#inner) return this.#collect(this.#inner, token);
    if (token.name === "keyValue") this.#name = token.value;
    else if (token.name === "endObject" || token.name === "endArray") this.#leave(this.#levels.pop()?.place);
    else this.#enter(token, line);
  }

  #enter(token: Token, line: number): void {
    const level = this.#levels.at(-1);
    const place = level ? level.place.children.get(level.isArray ? "*" : this.#name) : this.#root;
    if (place?.record !== undefined)
      this.#record = new DocumentRecord(place.record, line, 2 * this.#longestField);
    const record = this.#record;
    const field = place?.field;
    const isContainer = token.name === "startObject" || token.name === "startArray";
    if (place && field === undefined && isContainer) {
      this.#levels.push({ place, isArray: token.name === "startArray" });
      return;
    }
    const isWanted =
      field !== undefined && record !== undefined && this.#shape.skips?.(field, record) !== true;
    const text = isWanted ? new TextBuffer(Math.min(this.#longestField, record.room)) : undefined;
    this.#inner = {
      place,
      field,
      line,
      text,
      isString: token.name === "startString",
      depth: 0,
      needsComma: false,
    };
    this.#collect(this.#inner, token);
  }

  #collect(inner: Inner, token: Token): void {
    const { name } = token;
    const opens = name === "startObject" || name === "startArray" || name === "startString";
    const closes = name === "endObject" || name === "endArray" || name === "endString";
    if (inner.text && !inner.text.overflowed) {
      if (inner.isString) inner.text.add(name === "stringChunk" ? token.value : "");
      else inner.text.add((inner.needsComma && !closes ? "," : "") + jsonOf(token));
      inner.needsComma = !opens && name !== "keyValue" && name !== "stringChunk";
    }
    inner.depth += Number(opens) - Number(closes);
    if (inner.depth > 0) return;
    this.#inner = undefined;
    if (inner.text && inner.field !== undefined) this.#record?.add(inner.field, fieldOf(inner, inner.text));
    this.#leave(inner.place);
  }

  #leave(place: Place | undefined): void {
    const record = this.#record;
    if (place?.record === undefined || !record) return;
    this.#record = undefined;
    this.#shape.record(record);
  }
}

function descend(from: Place, path: string): Place {
  let place = from;
  for (const name of path === "" ? [] : path.split("/")) {
    const child = place.children.get(name) ?? { children: new Map() };
    place.children.set(name, child);
    place = child;
  }
  return place;
}

function jsonOf(token: Token): string {
  if (!("value" in token)) return PUNCTUATION[token.name] ?? "";
  if (token.name === "keyValue") return `"${escaped(token.value)}":`;
  return token.name === "stringChunk" ? escaped(token.value) : String(token.value);
}

function escaped(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text).slice(1, -1) : text;
}

function fieldOf({ line, isString }: Inner, text: TextBuffer): Field {
  if (text.overflowed) return { kind: "oversize", text: "", line };
  return { kind: isString ? "string" : "json", text: text.toString(), line };
}
