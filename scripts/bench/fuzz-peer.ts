export async function benchPeer(_a: unknown, _b: string) {}
