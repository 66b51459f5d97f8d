/** Calls `read` once for each `idOf` its arguments, which by default is the first of them, if there is one. */
export function memo<Args extends unknown[], Value>(
  read: (...args: Args) => Value,
  idOf: (...args: Args) => unknown = (...[first]) => first,
): (...args: Args) => Value {
  const values = new Map<unknown, Value>();
  return (...args) => {
    const id = idOf(...args);
    if (!values.has(id)) values.set(id, read(...args));
    return values.get(id)!;
  };
}
