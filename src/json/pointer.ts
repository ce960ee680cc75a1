import { isArray, member } from "./value.js";

/** Extends a JSON Pointer (RFC 6901) by one member name or index. */
export function childPointer(parent: string, name: string | number): string {
  return `${parent}/${String(name).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function pointerSegments(pointer: string): string[] {
  return pointer
    .split("/")
    .slice(1)
    .map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function childAt(value: unknown, segment: string): unknown {
  return isArray(value) ? value[Number(segment)] : member(value, segment);
}

export function valueAt(root: unknown, pointer: string): unknown {
  return pointerSegments(pointer).reduce(childAt, root);
}

/** True when `pointer` is `ancestor` or lies below it. */
export function isWithin(pointer: string, ancestor: string): boolean {
  return (
    pointer.startsWith(ancestor) && (pointer.length === ancestor.length || pointer[ancestor.length] === "/")
  );
}
