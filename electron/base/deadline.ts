export const TOO_LATE = Symbol('too late');

/** Stops waiting for `work` after `ms`. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | typeof TOO_LATE> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, TOO_LATE);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
