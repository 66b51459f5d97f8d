import { existsSync } from 'node:fs';
import path from 'node:path';
import type { DeclaredEncoding } from '../../shared/encodings';
import type { FileDiff } from '../../shared/snapshots';
import type { DataFolder } from '../base/data-folder';
import { encodingNamed } from '../base/decoding';
import { contains } from '../base/paths';
import { Refusal } from '../base/refusal';
import { diffVersions } from '../base/text-diff';
import { linesOf } from '../base/text-hunks';
import type { Database } from '../db';
import { asAbsent, UserGit } from '../git';
import type { Store } from '../snapshots';
import { keepPickedEncoding, pickedEncoding } from './picked-encodings';

const ATTRIBUTE_WITHOUT_VALUE = ['unspecified', 'unset', 'set'];

/** Such text reads the same in every encoding, so git need not be asked. */
const isPlainAscii = (diff: FileDiff) => diff.kind === 'text' && !/[^\t-\r -~]/.test(diff.before + diff.after);

/** The files in a session's snapshots as text, each in the encoding that the user or git names for its path. */
export class FileTexts {
  constructor(
    private readonly context: { data: DataFolder; database: Database },
    private readonly session: { projectId: string; cwd: string; addDirs: string[] },
    private readonly store: Store,
  ) {}

  async diff(before: string | null, after: string | null, whole: boolean, file?: string): Promise<FileDiff> {
    const { store } = this;
    const usual = await store.diff(before, after, whole);
    if (file === undefined || usual.kind === 'too-large') return usual;
    const declared = this.#picked(file) ?? (isPlainAscii(usual) ? undefined : await this.#attribute(file));
    const encoding = declared && encodingNamed(declared.name);
    if (!encoding || encoding === 'utf-8') return { ...usual, declared };
    const versions = await Promise.all([before, after].map(async (blob) => (blob ? store.bytes(blob) : null)));
    const hunks = before && after ? await store.hunks(before, after) : null;
    return { ...diffVersions(versions, hunks, whole, encoding), declared };
  }

  /** A version's lines as a diff shows them. It has none if it is binary or too large to show. */
  async lines(blob: string, file: string): Promise<string[]> {
    const diff = await this.diff(null, blob, true, file);
    return diff.kind === 'text' ? linesOf(diff.after) : [];
  }

  /** Null takes the choice back. */
  pick(file: string, name: string | null): void {
    const encoding = name === null ? undefined : encodingNamed(name);
    if (encoding === null) {
      throw new Refusal(`Turnwise cannot read an encoding named "${name}". Try one such as windows-1252 or shift_jis.`);
    }
    keepPickedEncoding(this.context.data, this.session.projectId, file, encoding);
  }

  #picked(file: string): DeclaredEncoding | undefined {
    const name = pickedEncoding(this.context.data, this.session.projectId, file);
    return name === undefined ? undefined : { name, by: 'user', known: !!encodingNamed(name) };
  }

  async #attribute(file: string): Promise<DeclaredEncoding | undefined> {
    const folder = this.#foldersOf(file).find((each) => existsSync(each));
    if (!folder) return undefined;
    const args = ['-c', 'core.fsmonitor=false', 'check-attr', '-z', 'working-tree-encoding', '--', file];
    const name = (await UserGit.in(folder).text(args).catch(asAbsent))?.split('\0')[2];
    if (!name || ATTRIBUTE_WITHOUT_VALUE.includes(name)) return undefined;
    return { name, by: 'attribute', known: !!encodingNamed(name) };
  }

  /** Where to ask git. The project's checkout stands in for a worktree that has been removed. */
  #foldersOf(file: string): string[] {
    const { projectId, cwd, addDirs } = this.session;
    if (path.isAbsolute(file)) return addDirs.filter((folder) => contains(folder, file));
    return [cwd, ...this.context.database.projects.select({ id: projectId }, ['root']).map(({ root }) => root)];
  }
}
