import { UsageError } from "../../judge/usage-error.js";
import { defineCommand } from "../command.js";

export const probe = defineCommand({
  usage: "probe",
  summary: "Not built yet",
  flags: (yargs) => yargs,
  run: () => Promise.reject(new UsageError("This command is not built yet.")),
});
