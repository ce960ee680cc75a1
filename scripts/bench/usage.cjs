// Preloaded into a measured process, which then reports its CPU time and peak memory on descriptor 3.
const { existsSync, readFileSync, writeSync } = process.getBuiltinModule("node:fs");

process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, maxRSS starts from the parent's size at the fork.
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  const kib = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? maxRSS);
  writeSync(3, JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1e6, mib: kib / 1024 }));
});
