import fs from 'node:fs';

type Call = (...args: unknown[]) => unknown;

/** Runs `before` ahead of every call of one `fs` function, to fail or race it. Returns the way to stop. */
export function intercept(name: 'renameSync' | 'openSync' | 'watch', before: (path: string) => void): () => void {
  const module = fs as unknown as Record<typeof name, Call>;
  const real = module[name];
  module[name] = (...args) => {
    before(String(args[0]));
    return real(...args);
  };
  return () => {
    module[name] = real;
  };
}

export const systemError = (code: string) => Object.assign(new Error(`${code}: injected`), { code });
