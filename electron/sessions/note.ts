import { within, TOO_LATE } from '../base/deadline';
import { Serial } from '../base/serial';
import type { RestoreRow } from '../db';
import { describeTurn, DISREGARD, noteOf, notesIn, withCorrection } from '../turns';
import type { Session } from './session';
import { plainText } from './agent/prompt-queue';
import { lettersOf } from './agent/written-prompts';
import { pathForAgent } from './working-folder';

/** A prompt goes without the note rather than wait longer for it. */
const MAX_WAIT_MS = 3000;

/** What a session's agent has yet to be told of restores: how the files differ now from how it knows them. */
export class AgentNote {
  readonly #updates = new Serial();
  /** What `#text` was worked out from, or is about to be. */
  #basis: { untold: RestoreRow[]; latest: string | null } | null = null;
  #text: string | null = null;
  /** An old note has reached the agent, since the input could not be edited when it was submitted. */
  #misled = false;

  constructor(private readonly session: Session) {}

  /** For showing. It may lag behind the files for a moment, and the session announces when it has caught up. */
  get text(): string | null {
    void this.update();
    const text = this.#untold.length > 0 ? this.#text : null;
    return this.#misled && this.session.row.closedAt === null ? withCorrection(text) : text;
  }

  /** Whether the agent's history may hold a note, or one may be due. */
  get inUse(): boolean {
    return this.session.timeline.nextRestoreNumber() > 1;
  }

  /** For sending, once the files have been looked at. */
  async read(): Promise<string | null> {
    if (this.#untold.length === 0) return this.text;
    const caughtUp = async () => {
      await this.session.watching?.latestWritten();
      await this.session.history.drained();
      await this.update();
    };
    return (await within(MAX_WAIT_MS, caughtUp())) === TOO_LATE ? null : this.text;
  }

  update(): Promise<void> {
    const basis = { untold: this.#untold, latest: this.session.row.latest };
    const known = basis.untold === this.#basis?.untold && basis.latest === this.#basis.latest;
    if (known || basis.untold.length === 0) return this.#updates.drained();
    this.#basis = basis;
    return this.#updates
      .run(async () => {
        if (basis !== this.#basis) return;
        const [before, text] = [this.#text, await this.#workOut(basis.untold, basis.latest)];
        if (this.#untold.length > 0) this.#text = text;
        if (this.#text !== before) this.session.announce();
      })
      .catch(console.error);
  }

  /**
   * The agent has recorded this prompt. Restores that have cancelled out by then need no more looking at.
   * `meant` holds the notes that were put there on purpose.
   */
  promptRecorded(prompt: string, meant = prompt): void {
    const { text } = this;
    const notes = notesIn(prompt).map((note) => lettersOf(note.text));
    if (text ? notes.includes(lettersOf(text)) : this.#untold.length > 0 && !this.#updates.busy) this.dismiss();
    const intended = lettersOf(`${meant} ${text}`);
    if (notes.includes(lettersOf(DISREGARD)) || notes.every((note) => intended.includes(note))) return;
    this.#misled = true;
    this.session.announce();
  }

  dismiss(): void {
    this.#text = null;
    this.#misled = false;
    this.session.timeline.markTold();
  }

  get #untold() {
    const { takesPrompts, row, timeline } = this.session;
    return takesPrompts && row.closedAt === null ? timeline.untold : [];
  }

  async #workOut(untold: RestoreRow[], latest: string | null) {
    const { timeline, row } = this.session;
    const store = await this.session.store();
    const turns = timeline.turnSpans();
    const compared = new Map<string, Promise<Set<string>>>();
    const between = (from: string, to: string) => {
      const list = async () => new Set((await store.changes(from, to)).flatMap(namesOf));
      return compared.get(from + to) ?? compared.set(from + to, list()).get(from + to)!;
    };
    const touched = await Promise.all(untold.map(({ safety, result }) => between(safety, result)));

    /** Restores cancel out only if no turn has changed the file between them. */
    const differs = async (file: string) => {
      const restores = untold.filter((_, index) => touched[index]!.has(file));
      let known: string | undefined;
      for (const [index, { safety, result, afterTurn }] of restores.entries()) {
        const next = restores[index + 1];
        known ??= safety;
        if (next && !turns.slice(afterTurn, next.afterTurn).some(({ files }) => files.includes(file))) continue;
        const stands = !!next || !latest || (await between(known, latest)).has(file);
        if (stands && (await between(known, result)).has(file)) return true;
        known = undefined;
      }
      return false;
    };
    const files = [];
    for (const file of new Set(touched.flatMap((names) => [...names]).sort()))
      if (await differs(file)) files.push(file);
    const text = noteOf(
      untold,
      files,
      timeline.extents(),
      (n) => {
        const turn = timeline.turn(n);
        return { name: describeTurn(turn), files: turn.files };
      },
      (file) => pathForAgent(row, file),
    );
    return text && plainText(text);
  }
}

const namesOf = ({ path, oldPath }: { path: string; oldPath?: string | null }) => (oldPath ? [path, oldPath] : [path]);
