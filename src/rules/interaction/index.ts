import type { Rule } from "../../engine/rule.js";
import { clientCapabilityRules } from "./client-capabilities.js";
import { formElicitationRules } from "./form-elicitation.js";
import { inputRequiredRules } from "./input-required.js";
import { inputSchemaValid } from "./input-schemas.js";
import { listenRules } from "./listen.js";
import { listenFilterRules } from "./listen-filter.js";
import { relatedTaskRules } from "./related-task.js";
import { retryRules } from "./retries.js";
import { rootsRules } from "./roots.js";
import { samplingRules } from "./sampling.js";
import { taskCancellationRules } from "./task-cancellation.js";
import { taskCapabilityRules } from "./task-capabilities.js";
import { taskExtensionCapabilityRules } from "./task-extension-capability.js";
import { taskExtensionRules } from "./task-extension.js";
import { taskInputRules } from "./task-inputs.js";
import { taskListingRules } from "./task-listing.js";
import { taskOperationRules } from "./task-operations.js";
import { taskResultRules } from "./task-results.js";
import { taskStateRules } from "./task-states.js";
import { urlElicitationRules } from "./url-elicitation.js";

export const interactionRules: readonly Rule[] = [
  ...clientCapabilityRules,
  ...rootsRules,
  ...samplingRules,
  ...formElicitationRules,
  ...urlElicitationRules,
  inputSchemaValid,
  ...inputRequiredRules,
  ...retryRules,
  ...listenRules,
  ...listenFilterRules,
  ...taskCapabilityRules,
  ...taskStateRules,
  ...taskOperationRules,
  ...taskResultRules,
  ...taskListingRules,
  ...taskCancellationRules,
  ...relatedTaskRules,
  ...taskExtensionCapabilityRules,
  ...taskExtensionRules,
  ...taskInputRules,
];
