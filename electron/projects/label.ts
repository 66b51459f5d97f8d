import path from 'node:path';

const lastFolders = (root: string, count: number) => root.split(path.sep).slice(-count).join(path.sep);

/** The shortest end of `root` that none of the other `roots` ends in. */
export function labelOf(root: string, roots: string[]): string {
  for (let count = 1; ; count++) {
    const label = lastFolders(root, count);
    const shared = roots.some((other) => other !== root && lastFolders(other, count) === label);
    if (label === root || (label && !shared)) return label;
  }
}
