import fs from 'node:fs';
import {
  ancestorsOf,
  baseName,
  childOf,
  onDisk,
  parentOf,
  readNamesSync,
  relativeTo,
  ROOT,
  withoutSlash,
  type BytePath,
} from '../../base/byte-paths';
import { readPart } from '../../base/read-part';

/** From the Cache Directory Tagging Specification. */
const CACHE_SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55';
/** What npm, pnpm, Yarn and Deno write into the `node_modules` that they fill. */
const NODE_RECORDS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml', '.deno'] as const;
const NODE_OWN_FILES = /^\.(package-lock\.json|modules\.yaml|yarn-[\w.]+|pnpm-[\w.-]+)$/;
/** Whatever else lies in a virtual environment was put there by somebody. */
const ENVIRONMENT_PARTS = /^(bin|Scripts|[iI]nclude|[lL]ib(64)?|share|etc|conda-meta|pyvenv\.cfg|\.gitignore|\.lock)$/;
/** Folders of installed packages, and the record that their manager keeps inside. */
const PACKAGE_RECORDS = [
  [/^vendor$/, 'composer/installed.json'],
  [/^vendor$/, 'modules.txt'],
  [/^Pods$/, 'Manifest.lock'],
  [/^\.dart_tool$/, 'package_config.json'],
  [/\.egg-info$/, 'PKG-INFO'],
] as const;
/** Compiled files, by name and first bytes, and the extensions of the source that must lie beside them. */
const COMPILED: [name: RegExp, start: RegExp, sources: string[]][] = [
  [/^([^.]+)(\.[\w.-]+)?\.pyc$/, /^[^]{2}\r\n/, ['py']],
  [/^([^$]+)(\$.*)?\.class$/, /^\xca\xfe\xba\xbe/, ['java']],
  [/^(.+)\.o$/, /^(.ELF|[\xce\xcf]\xfa\xed\xfe)/, ['c', 'cc', 'cpp', 'cxx', 'm', 's', 'S']],
];
/** Files in which a tool only remembers something for itself. */
const TOOL_STATE: [name: RegExp, start: RegExp][] = [
  [/^\.DS_Store$/, /^[^]{4}Bud1/],
  [/^Thumbs\.db$/, /^\xd0\xcf/],
  [/\.tsbuildinfo$/, /^\{\s*"(program|fileNames|root|version)"/],
];

function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/**
 * Tells what a tool can make again from what somebody wrote, by the marks that the tool left on disk and never by a
 * name alone. It remembers what it has read, so make one for each look at a folder. Paths have no closing slash.
 */
export class Markers {
  readonly #starts = new Map<BytePath, string | null>();
  readonly #packages = new Map<BytePath, Set<string> | null>();

  constructor(private readonly root: string) {}

  /** Whether a marker vouches for this path and all below it. It does not look at what a folder holds. */
  covers(path: BytePath): boolean {
    return [...ancestorsOf(path), path].some((each) => this.marks(each));
  }

  /** Like `covers`, for a walk that has already asked about the folders above. */
  marks(path: BytePath): boolean {
    const [parent, name] = [parentOf(path), baseName(path)];
    if (baseName(parent) === 'node_modules' && this.#isInstalled(parent, name)) return true;
    if (parent && ENVIRONMENT_PARTS.test(name) && this.#isEnvironment(parent)) return true;
    if (!this.#stat(path)?.isDirectory()) return this.#isCompiled(parent, name) || this.#isToolState(path, name);
    if (this.#start(childOf(path, 'CACHEDIR.TAG'))?.startsWith(CACHE_SIGNATURE)) return true;
    return PACKAGE_RECORDS.some(([folder, record]) => folder.test(name) && this.#stat(childOf(path, record)));
  }

  /** Whether nothing at or below this path lacks a marker. A folder that cannot be read may hold anything. */
  coversAllOf(path: BytePath): boolean {
    const allMarked = (folder: BytePath): boolean =>
      !!this.#stat(folder)?.isDirectory() &&
      orElse(
        () =>
          readNamesSync(this.root, folder).every(
            (name) => this.marks(childOf(folder, name)) || allMarked(childOf(folder, name)),
          ),
        false,
      );
    return this.covers(path) || allMarked(path);
  }

  /** In a workspace, only the topmost `node_modules` has the manager's record. */
  #isInstalled(modules: BytePath, name: BytePath): boolean {
    const path = childOf(modules, name);
    const project = [ROOT, ...ancestorsOf(modules)].findLast(
      (folder) =>
        NODE_RECORDS.some((record) => this.#stat(childOf(childOf(folder, 'node_modules'), record))) ||
        (['bun.lock', 'bun.lockb'] as const).some((lock) => this.#stat(childOf(folder, lock))),
    );
    if (project === undefined) return false;
    if (this.#stat(path)?.isFile()) return NODE_OWN_FILES.test(name);
    if (name.startsWith('.')) return true;
    const listed = this.#listedPackages(project);
    if (listed) return listed.has(relativeTo(project, path));
    // A `node_modules` further down may be a test's fixture, and so must belong to a package.
    return modules === childOf(project, 'node_modules') || !!this.#stat(childOf(parentOf(modules), 'package.json'));
  }

  /** The packages and scopes that npm says it installed. Null if it does not say. */
  #listedPackages(project: BytePath): Set<string> | null {
    if (!this.#packages.has(project)) {
      const record = childOf(project, 'node_modules/.package-lock.json');
      const read = () => JSON.parse(fs.readFileSync(onDisk(this.root, record), 'latin1')) as { packages: object };
      const names = this.#stat(record)?.isFile() ? orElse(() => Object.keys(read().packages), []) : [];
      const scopes = names.flatMap((name) => /^.*\/@[^/]+(?=\/[^/]+$)/.exec(name) ?? []);
      this.#packages.set(project, names.length > 0 ? new Set([...names, ...scopes]) : null);
    }
    return this.#packages.get(project) ?? null;
  }

  #isEnvironment(folder: BytePath): boolean {
    return (
      /^home\s*=/m.test(this.#start(childOf(folder, 'pyvenv.cfg')) ?? '') ||
      !!this.#stat(childOf(folder, 'conda-meta/history'))
    );
  }

  #isCompiled(parent: BytePath, name: BytePath): boolean {
    const beside = baseName(parent) === '__pycache__' ? parentOf(parent) : parent;
    return COMPILED.some(([pattern, start, sources]) => {
      const stem = pattern.exec(name)?.[1];
      if (!stem || !sources.some((extension) => this.#stat(childOf(beside, `${stem}.${extension}` as BytePath))))
        return false;
      // Nobody keeps work in `__pycache__` under a module's name.
      return beside !== parent || start.test(this.#start(childOf(parent, name)) ?? '');
    });
  }

  #isToolState(path: BytePath, name: BytePath): boolean {
    return TOOL_STATE.some(([pattern, start]) => pattern.test(name) && start.test(this.#start(path) ?? ''));
  }

  #stat(path: BytePath) {
    return orElse(() => fs.lstatSync(onDisk(this.root, path), { throwIfNoEntry: false }), undefined);
  }

  /** The first bytes of a plain file. */
  #start(path: BytePath): string | null {
    if (!this.#starts.has(path))
      this.#starts.set(path, this.#stat(path)?.isFile() ? readPart(onDisk(this.root, path), 0, 1024) : null);
    return this.#starts.get(path) ?? null;
  }
}

/** Whether all of an ignored file or folder, which must still be on disk, can be made again. A closing slash is allowed. */
export const isReproducible = (root: string, path: BytePath): boolean =>
  new Markers(root).coversAllOf(withoutSlash(path));
