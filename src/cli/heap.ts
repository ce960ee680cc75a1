/** Below this many bytes the heap stays small anyway, and loading node:v8 would only delay the start. */
const LONG_INPUT = 4 * 2 ** 20;

/**
 * Where memory is plentiful, V8 lets garbage reach three times the live data before it collects. On a long
 * capture that is most of the peak. `bytes` is undefined when the length is not known.
 */
export async function limitHeapGrowth(bytes: number | undefined): Promise<void> {
  if (bytes !== undefined && bytes < LONG_INPUT) return;
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString("--heap-growing-percent=50");
}
