import path from 'node:path';
import type { FileChange, FileVersion } from '../../../../shared/snapshots';
import { ancestorsOf, toBytes, toText, type BytePath } from '../../../base/byte-paths';
import type { Edit, UserGit } from '../../../git';
import { MODE, type Store } from '../../../snapshots';
import { ignoredAmong, ignoredIn } from '../work/ignored';
import { listHidden } from '../guards/left-files';
import type { Files, Version } from '../repository/trees';

function editsOf({ path: file, oldPath, before, after }: FileChange): Edit[] {
  const edits =
    oldPath === null
      ? [{ path: file, before, after }]
      : [
          { path: oldPath, before, after: null },
          { path: file, before: null, after },
        ];
  // An absolute path is in an extra folder, and a name that is not UTF-8 cannot be passed to git.
  const usable = edits.filter((edit) => !path.isAbsolute(edit.path) && !edit.path.includes('\ufffd'));
  return usable.map((edit) => ({ ...edit, path: toBytes(edit.path) }));
}

/** Turns the raw files of snapshots into what `git add` in the worktree would make of them. */
export class CleanFilter {
  readonly #blobs = new Map<string, string>();

  private constructor(
    private readonly git: UserGit,
    private readonly store: Store,
    private readonly now: Files,
    private readonly allowed: Set<BytePath>,
    private readonly trustsModes: boolean,
  ) {}

  /** `now` is the worktree as git sees it, `common` what it shares with the base, and `result` what lands. */
  static async for(
    git: UserGit,
    store: Store,
    changes: FileChange[],
    trees: Record<'now' | 'common' | 'result', Files>,
  ): Promise<CleanFilter> {
    const { now, common, result } = trees;
    const hidden = await listHidden(git);
    const inSubmodule = (file: BytePath) =>
      ancestorsOf(file).some((folder) => [now, common].some((files) => files.get(folder)?.mode === MODE.submodule));
    const paths = [...new Set(changes.flatMap(editsOf).map((edit) => edit.path))];
    const visible = paths.filter((file) => !hidden.has(file) && !inSubmodule(file));

    // A file that is gone may have been ignored or filtered by a rule that went with it.
    const lostRules = changes.some(
      (change) => /(^|\/)\.git(ignore|attributes)$/.test(change.path) && change.removed > 0,
    );
    const gone = visible.filter((file) => !now.has(file));
    // If git cannot tell, all count as ignored.
    const ignoredHere = lostRules ? gone : await ignoredAmong(git, gone).catch(() => gone);
    const ignored = new Set([...ignoredHere, ...(await ignoredIn(git, result, gone))]);
    const allowed = new Set(visible.filter((file) => !ignored.has(file)));
    const trustsModes = (await git.text(['config', '--type=bool', '--default=true', 'core.fileMode'])) === 'true';
    return new CleanFilter(git, store, now, allowed, trustsModes);
  }

  async edits(changes: FileChange[]): Promise<Edit[]> {
    const raw = changes.flatMap(editsOf).filter((edit) => this.allowed.has(edit.path));
    const edits: Edit[] = [];
    for (const { path: file, before, after } of raw) {
      edits.push({ path: file, before: await this.#clean(file, before), after: await this.#clean(file, after) });
    }
    return edits;
  }

  /** Spares a git process for each version that is in the repository as it is, and so was not converted. */
  know(trees: Files[]): void {
    for (const file of this.allowed) {
      for (const blob of trees.flatMap((files) => files.get(file)?.blob ?? []))
        this.#blobs.set(`${blob} ${file}`, blob);
    }
  }

  async #clean(file: BytePath, raw: Version): Promise<Version> {
    if (!raw) return null;
    const key = `${raw.blob} ${file}`;
    const blob = this.#blobs.get(key) ?? (await this.#convert(file, raw));
    this.#blobs.set(key, blob);
    const keepsMode = this.trustsModes || raw.mode === MODE.link;
    return { blob, mode: keepsMode ? raw.mode : (this.now.get(file)?.mode ?? MODE.file) };
  }

  async #convert(file: BytePath, { blob, mode }: FileVersion) {
    const content = await this.store.bytes(blob);
    const asItIs = mode === MODE.link || (content.includes('\r\n') && (await this.#keepsCrlf(file)));
    return this.git.writeBlob(content, asItIs ? undefined : toText(file));
  }

  /** `git add` leaves CRLF alone in a file that is committed with it. `hash-object` does not look. */
  async #keepsCrlf(file: BytePath) {
    const now = this.now.get(file);
    if (!now?.mode.startsWith('100') || !(await this.git.readBlob(now.blob)).includes('\r\n')) return false;
    const attributes = await this.git.fields(['check-attr', '-z', 'filter', 'ident', '--', toText(file)]);
    return attributes[2] === 'unspecified' && attributes[5] === 'unspecified';
  }
}
