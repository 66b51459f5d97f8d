/** Some of the leaves of `T`. A list is one leaf, and `undefined` takes a value away. */
export type Leaves<T> = { [Key in keyof T]?: T[Key] extends unknown[] ? T[Key] : Leaves<T[Key]> };

type Branch = Record<string, unknown>;

const isBranch = (value: unknown): value is Branch =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The leaves in which `next` differs from `old`. */
export function changedLeaves<T extends object>(old: T, next: T): Leaves<T> {
  const changed: Branch = {};
  for (const key of Object.keys({ ...old, ...next })) {
    const [before, after] = [(old as Branch)[key], (next as Branch)[key]];
    if (JSON.stringify(before) === JSON.stringify(after)) continue;
    changed[key] = isBranch(before) && isBranch(after) ? changedLeaves(before, after) : after;
  }
  return changed as Leaves<T>;
}

export function withLeaves<T extends object>(base: T, leaves: Leaves<T> | T | undefined): T {
  const result = { ...base } as Branch;
  for (const [key, leaf] of Object.entries(leaves ?? {})) {
    const old = result[key];
    result[key] = isBranch(old) && isBranch(leaf) ? withLeaves(old, leaf) : leaf;
  }
  return result as T;
}
