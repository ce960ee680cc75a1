import type { Clause } from "../../clause.js";

export const clientCapabilityClauses: readonly Clause[] = [
  {
    id: "client-capabilities.negotiated-only",
    level: "SHOULD",
    party: "both",
    until: "2025-11-25",
    at: "basic/lifecycle#operation",
    summary: "Each side uses only the client capabilities that were declared.",
    changes: [{ since: "2025-06-18", level: "MUST" }],
  },
];
