import type { Import } from './imports';

export interface Layout {
  root: string;
  /** The folders and loose modules of the root, lowest floor first. */
  floors: string[][];
  /** The features that each folder of `features/` may import. One that is not listed imports none. */
  uses: Record<string, string[]>;
}

/** Each module, as a path with no extension, and the modules that it imports. */
export type Imports = Map<string, Import[]>;

const ASSET = /\.(css|json|svg|png|woff2)$/;

/** Describes every import that points upwards, passes by a folder's `index.ts`, or closes a cycle between folders. */
export function violations(layout: Layout, imports: Imports): string[] {
  const found: string[] = [];
  const edges = new Map<string, Set<string>>();
  const floorOf = (name = '') => layout.floors.findIndex((floor) => floor.includes(name));

  for (const [module, targets] of imports) {
    const from = module.split('/');
    if (from[0] !== layout.root) continue;
    if (floorOf(from[1]) < 0) found.push(`${module} is on no floor.`);

    for (const { module: named, dynamic } of targets) {
      const target = imports.has(`${named}/index`) ? `${named}/index` : named;
      const to = target.split('/');
      if (to[0] !== layout.root || ASSET.test(target) || target === module) continue;
      const fork = to.findIndex((part, i) => part !== from[i]);
      const report = (why: string) => found.push(`${module} imports ${target}, ${why}.`);
      if (!imports.has(target)) {
        report('which is no source module');
        continue;
      }

      const isLoose = from.length === 2;
      if (fork === 1 && floorOf(to[1]) >= floorOf(from[1]) + (isLoose ? 1 : 0)) report('which is not on a lower floor');
      if (fork === 2 && from.length > 3 && to[1] === 'features' && !layout.uses[from[2] ?? '']?.includes(to[2] ?? ''))
        report('a feature that it is not listed to use');

      const entered = to.slice(fork, -1).map((_, i) => to.slice(0, fork + i + 1).join('/'));
      const face = entered.map((folder) => `${folder}/index`).find((index) => imports.has(index));
      // A dynamic import is there to load less than the whole folder.
      if (face && face !== target && !dynamic) report(`and must go through ${face}`);

      // A folder's own files count as one node, apart from the index, which gathers its subfolders' exports.
      const node = (parts: string[]) => parts.slice(0, parts.length > fork + 1 ? fork + 1 : fork).join('/');
      const isFace = from.length === fork + 1 && from[fork] === 'index';
      if (!isFace && node(from) !== node(to)) edges.set(node(from), (edges.get(node(from)) ?? new Set()).add(node(to)));
    }
  }
  return [...found, ...cycles(edges).map((cycle) => `These folders import each other: ${cycle.join(' → ')}.`)];
}

function cycles(edges: Map<string, Set<string>>): string[][] {
  const found: string[][] = [];
  const done = new Set<string>();
  function visit(node: string, trail: string[]) {
    if (trail.includes(node)) return void found.push([...trail.slice(trail.indexOf(node)), node]);
    if (done.has(node)) return;
    for (const next of edges.get(node) ?? []) visit(next, [...trail, node]);
    done.add(node);
  }
  for (const node of edges.keys()) visit(node, []);
  return found;
}
