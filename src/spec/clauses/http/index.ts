import type { Clause } from "../../clause.js";
import { authorizationClauses } from "./authorization.js";
import { exchangeClauses } from "./exchanges.js";
import { mirroringClauses } from "./mirroring.js";
import { oauthClauses } from "./oauth.js";
import { sessionClauses } from "./sessions.js";
import { streamClauses } from "./streams.js";

export const httpClauses: readonly Clause[] = [
  ...exchangeClauses,
  ...streamClauses,
  ...sessionClauses,
  ...mirroringClauses,
  ...authorizationClauses,
  ...oauthClauses,
];
