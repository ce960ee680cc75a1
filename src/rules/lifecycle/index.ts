import type { Rule } from "../../engine/rule.js";
import { cancellationRules } from "./cancellation.js";
import { eraRules } from "./eras.js";
import { errorCodeRules } from "./error-codes.js";
import { handshakeRules } from "./handshake.js";
import { iconRules } from "./icons.js";
import { metaKeyRules } from "./meta-keys.js";
import { pingRules } from "./ping.js";
import { progressRules } from "./progress.js";
import { requestMetadataRules } from "./request-metadata.js";
import { traceContextRules } from "./trace-context.js";
import { versionRules } from "./versions.js";

export const lifecycleRules: readonly Rule[] = [
  ...handshakeRules,
  ...versionRules,
  ...eraRules,
  ...requestMetadataRules,
  ...pingRules,
  ...errorCodeRules,
  ...metaKeyRules,
  ...traceContextRules,
  ...iconRules,
  ...progressRules,
  ...cancellationRules,
];
