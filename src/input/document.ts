/** Streams a capture that is one JSON document, and holds only the fields of one record at a time. */
import type { jsonParser, Token } from "stream-json/core/parser.js";
import { overBudget } from "../json/decode.js";
import { DocumentWalker, type DocumentShape } from "./document-walker.js";
import { noteCutOff, type Context, type Reader } from "./format.js";
import { opensDocument } from "./head.js";

/** The tokenizer cannot go on past its own limits, so they lie far above the budgets of a message. */
const SPARE_DEPTH = 100_000;
const LONGEST_NAME = 2 ** 24;

export async function documentReader(context: Context, shape: DocumentShape): Promise<Reader> {
  const { sink, budgets } = context;
  const streamJson = await import("stream-json/core/parser.js");
  const tokenize: ReturnType<typeof jsonParser> = streamJson.jsonParser({
    streamKeys: false,
    streamNumbers: false,
    packStrings: false,
    jsonStreaming: true,
    maxDepth: budgets.maxDepth + SPARE_DEPTH,
    maxPackedLength: LONGEST_NAME,
  });
  const walker = new DocumentWalker(shape, budgets);
  let isMidLine = false;
  let isBroken = false;
  let lastLine = 0;

  /** Tokens have no positions, so the tokenizer gets one line at a time. */
  function tokensOf(text: string, line: number): readonly Token[] {
    try {
      const found = tokenize(text);
      return typeof found === "symbol" ? [] : found.values;
    } catch (error) {
      isBroken = true;
      sink.gap(undefined);
      if (error instanceof RangeError) {
        const budget = error.message.includes("maxDepth") ? "maxDepth" : "maxStringBytes";
        sink.problem(overBudget(budget, budgets, line));
      }
      const message = `The JSON document cannot be read past line ${line}, so the rest was skipped.`;
      sink.problem({ code: "bad-document", message, line });
      return [];
    }
  }

  return {
    line({ text, number, state }) {
      const isOutside = walker.isOutside && !isMidLine;
      if (isBroken || (isOutside && !opensDocument(text))) return;
      isMidLine = state === "piece";
      if (text.trim() !== "") lastLine = number;
      // Line breaks are not fed, so that a cut inside a string is no syntax error.
      if (text !== "") for (const token of tokensOf(text, number)) walker.token(token, number);
    },
    end() {
      shape.end();
      if (!isBroken && !walker.isOutside) noteCutOff(context, walker.recordLine ?? lastLine);
      return undefined;
    },
  };
}
