import { randomUUID } from 'node:crypto';
import type { DiskFile, Draft, OverwrittenSave } from '../../../shared/files';
import { Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { perSession, type Session } from '../../sessions';
import { logFaultOf } from '../../worktrees';
import { editsOf, holdsEdits } from './line-edits';
import type { ReplacedFile } from './replaced-file';
import { fileSavesTable, type FileSaveRow } from './rows';
import { readTextFile, saveTextFile } from './text-file';

/** Saved files are polled, because the snapshots' watcher skips ignored files. */
const POLL_MS = 400;
/** Each takes a descriptor and a watch. */
const MOST_REPLACED = 32;

/**
 * Keeps what the user saves during a turn, which no snapshot holds if the agent then writes over it. A save that
 * outlasts the turn is forgotten. One that does not stays until its lines are back or the user lets it go.
 */
class TurnSaves {
  #rows: FileSaveRow[];
  /** The version of the file that each save was last compared with. */
  readonly #compared = new WeakMap<FileSaveRow, string>();
  readonly #serial = new Serial();
  readonly #replaced: ReplacedFile[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly session: Session) {
    this.#rows = session.context.database.table(fileSavesTable).select({ sessionId: session.row.id });
    // A crash cut their turn off.
    if (this.#rows.some(({ overwritten }) => !overwritten)) this.#lookSoon();
  }

  get overwritten(): OverwrittenSave[] {
    return this.#rows.flatMap(({ id, path, turn, overwritten }) => (overwritten ? { id, path, turn } : []));
  }

  /** Like `saveTextFile`. `turn` names the turn that is running in the folder, if one is. */
  save(path: string, draft: Draft, turn: string | null): Promise<DiskFile | null> {
    return this.#serial.run(async () => {
      const { cwd } = this.session.row;
      const old = await readTextFile(cwd, path);
      this.#compare(path, old);
      const oldText = old.kind === 'text' ? old.text : '';
      let keptLate = false;
      const file = await saveTextFile(cwd, path, draft, {
        hold: (replaced) => this.#hold(replaced),
        willOverwrite: (text) => {
          this.#forgetStanding(path);
          this.#keep({
            path,
            turn: turn ?? 'another program’s write',
            saved: editsOf(oldText, text, []),
            overwritten: true,
          });
          keptLate = true;
        },
      });
      if (file?.kind !== 'text' || keptLate) return file;
      const earlier = this.#rows.filter((row) => row.path === path && !row.overwritten);
      if (turn) {
        const edits = earlier.map((row) => row.saved);
        this.#keep({ path, turn, saved: editsOf(oldText, file.text, edits), overwritten: false });
      }
      for (const { id } of earlier) this.forget(id);
      this.#compare(path, file);
      if (this.#rows.length > 0) this.#lookSoon();
      return file;
    });
  }

  textOf(id: string): string {
    const row = this.#rows.find((each) => each.id === id);
    if (!row) throw new Refusal('That version is no longer kept.');
    return row.saved.text;
  }

  forget(id: string): void {
    this.session.context.database.table(fileSavesTable).delete({ sessionId: this.session.row.id, id });
    this.#rows = this.#rows.filter((row) => row.id !== id);
    this.session.announce();
  }

  /** Takes the last look, while the folder is still there. */
  async stop(): Promise<void> {
    await this.#serial.drained();
    for (const replaced of this.#replaced.splice(0)) replaced.close();
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.#look(false);
  }

  #keep(save: Omit<FileSaveRow, 'id' | 'sessionId'>) {
    const row = { id: randomUUID(), sessionId: this.session.row.id, ...save };
    this.session.context.database.table(fileSavesTable).insert(row);
    this.#rows.push(row);
    if (row.overwritten) this.session.announce();
  }

  #forgetStanding(path: string) {
    for (const row of this.#rows) if (row.path === path && !row.overwritten) this.forget(row.id);
  }

  /** The oldest that nothing has written to goes first. */
  #hold(replaced: ReplacedFile) {
    if (this.#replaced.length >= MOST_REPLACED)
      this.#replaced
        .sort((a, b) => a.writtenAt - b.writtenAt)
        .shift()!
        .close();
    this.#replaced.push(replaced);
  }

  #lookSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.#look(true);
    }, POLL_MS).unref();
  }

  #look(mayGoOn: boolean) {
    const look = async () => {
      const goesOn = mayGoOn && !!this.session.watching?.shared.users.some((user) => user.atWork);
      if (goesOn && this.#rows.length > 0) this.#lookSoon();
      for (const path of new Set(this.#rows.map((row) => row.path)))
        this.#compare(path, await readTextFile(this.session.row.cwd, path));
      if (!goesOn) for (const { id, overwritten } of this.#rows) if (!overwritten) this.forget(id);
    };
    return this.#serial.run(look).catch(logFaultOf(this.session));
  }

  #compare(path: string, file: DiskFile) {
    for (const row of this.#rows) {
      if (row.path !== path || this.#compared.get(row) === file.version) continue;
      const overwritten = file.kind !== 'text' || !holdsEdits(file.text, row.saved);
      if (overwritten !== row.overwritten) {
        this.session.context.database.table(fileSavesTable).update({ id: row.id }, { overwritten });
        row.overwritten = overwritten;
        this.session.announce();
      }
      this.#compared.set(row, file.version);
    }
  }
}

export const savesOf = perSession((session) => new TurnSaves(session));
