import type { Clause } from "../../clause.js";
import { cancellationClauses } from "./cancellation.js";
import { errorCodeClauses } from "./error-codes.js";
import { generalFieldClauses } from "./general-fields.js";
import { handshakeClauses } from "./handshake.js";
import { overviewClauses } from "./overview.js";
import { progressClauses } from "./progress.js";
import { statelessClauses } from "./stateless.js";

export const lifecycleClauses: readonly Clause[] = [
  ...overviewClauses,
  ...handshakeClauses,
  ...statelessClauses,
  ...errorCodeClauses,
  ...generalFieldClauses,
  ...progressClauses,
  ...cancellationClauses,
];
