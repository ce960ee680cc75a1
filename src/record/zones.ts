/** Which parts of a message the protocol's rules read, and which may hold a credential. */
import { META } from "../spec/names.js";
import { isSecretName } from "../trace/secrets.js";

export type Zone =
  /** Structure that the protocol defines. Its strings are searched, and its names have their meaning. */
  | "protocol"
  /** A map whose keys a party chose, so that they say nothing of the protocol values under them. */
  | "keyed"
  /** A party's own data. Its strings are searched, and only secret names have a meaning. */
  | "data"
  /** Under a secret name: every string and number is replaced. */
  | "secret"
  /** Never changed, because a verdict may hang on it. */
  | "kept";

const KEPT = [
  ...["jsonrpc", "id", "method", "requestId", "progressToken", "cursor", "nextCursor", "requestState"],
  ...["taskId", "taskIds", "elicitationId", "toolUseId", "protocolVersion", "supportedVersions", "name"],
  ...[
    "inputSchema",
    "outputSchema",
    "requestedSchema",
    "uriTemplate",
    "mimeType",
    "createdAt",
    "lastUpdatedAt",
  ],
  ...[
    "type",
    "role",
    "status",
    "level",
    "action",
    "mode",
    "resultType",
    "cacheScope",
    "audience",
    "taskSupport",
  ],
  ...["blob", "traceparent", "lastModified", META.protocolVersion, META.logLevel, META.subscriptionId],
];

const ZONES = new Map<string, Zone>([
  ...KEPT.map((name) => [name, "kept"] as const),
  ...["arguments", "structuredContent", "input", "metadata", "data"].map((name) => [name, "data"] as const),
  ...["inputRequests", "inputResponses", "experimental", "extensions"].map(
    (name) => [name, "keyed"] as const,
  ),
]);

export function zoneOf(parent: Zone, name: string): Zone {
  if (parent === "kept" || parent === "secret") return parent;
  if (parent === "keyed") return "protocol";
  if (isSecretName(name)) return "secret";
  return parent === "data" ? "data" : (ZONES.get(name) ?? "protocol");
}
