import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { modelAnswered, type Turn } from '../../../shared/turns';
import type { Pause, QueuedPrompt } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import type { StoredPrompt } from '../../db';
import { lettersOf, WrittenPrompts } from './written-prompts';

const POLL_MS = 40;
/** A screen lags behind the idle signal, so a doubt must last this long before it is shown. */
const DOUBT_MS = 2000;
const MAX_QUEUED = 100;
const REMEMBERED_FATES = 1000;
const GONE = 'That prompt is no longer queued.';

const PAUSED_BECAUSE: Record<Pause, string> = {
  failed: 'A turn failed, so this waits until one succeeds.',
  closed: 'This was still queued when the session closed.',
  unanswered: 'The agent did not confirm this. It may still be in its input.',
  draft: 'This is drafted from an issue. Read it before you send it.',
};

export interface Recipient {
  /** False for a shell, which takes a prompt without one. */
  startsTurns: boolean;
  present(): boolean;
  /** Idle, with no dialog up and no other prompt on its way. */
  idle(): boolean;
  /** Set while it could take a prompt, but is not idle for a command that it has left running. */
  awaitedCommand(): string | null;
  doubt(): string | null;
  deliver(text: string, mayDeliver: () => boolean): Promise<boolean>;
}

/** What became of a prompt that has left the queue. */
export type PromptOutcome = { kind: 'delivered'; turn: number | null } | { kind: 'discarded' };

/** More about a prompt that Turnwise writes. */
export interface Writing {
  /** The user's part of it, which a commit message may use. */
  ownWords?: string;
  /** Writes it again just before it goes, since the files may have changed while it waited. */
  renew?: () => Promise<string>;
}

interface QueueEntry extends StoredPrompt, Writing {
  own: boolean;
  /** A prompt is `sent` until its turn begins. The user's own stay once `discarded`, to be restored. */
  place: 'queued' | 'in-argv' | 'sent' | 'discarded';
  released?: boolean;
  /** The user has submitted something since it was sent, so the next turn may not be its own. */
  overtaken?: boolean;
  /** Why it waits for a while, although the agent may be idle. */
  heldBack?: string;
  onLeave?: (delivered: boolean) => void;
}

const isSent = ({ place }: QueueEntry) => place === 'sent' || place === 'in-argv';

/** Control bytes would act as keys: one could end the paste, and the next answer a dialog. */
export const plainText = (text: string) =>
  text.replace(/\r\n?/g, '\n').replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, (byte) => {
    const code = byte.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });

export const newPrompt = (text: string, ownWords?: string): StoredPrompt => ({
  id: randomUUID().slice(0, 8),
  text: plainText(text),
  paused: null,
  ...(ownWords !== undefined && { ownWords }),
});

/** A prompt's text, and the user's own words where those are not all of it. */
export const withAdditions = (words: string, additions: string[]): [text: string, ownWords?: string] =>
  additions.length > 0 ? [[words, ...additions].join('\n\n'), words] : [words];

/** The one way in which Turnwise talks to an agent. An Enter in a dialog approves it, so in doubt a prompt waits. */
export class PromptQueue {
  #entries: QueueEntry[];
  readonly #outcomes = new Map<string, PromptOutcome>();
  readonly #written = new WrittenPrompts();
  #doubtSince: number | null = null;
  #shownDoubt: string | null = null;
  #draining = false;

  constructor(
    private readonly recipient: Recipient,
    private readonly onChange: () => void,
    stored: StoredPrompt[],
  ) {
    this.#entries = stored.map((prompt) => ({ ...prompt, own: true, place: 'queued' }));
  }

  get prompts(): QueuedPrompt[] {
    return this.#listed.map((entry) => this.#view(entry));
  }

  /** Whether it holds a discarded prompt that can be put back, which is in memory alone. */
  get canRestore(): boolean {
    return this.#entries.some(({ place }) => place === 'discarded');
  }

  /** Whether a prompt is to go or to start its turn, which a paused one is not. */
  get pending(): boolean {
    return !!this.#next || this.#awaitsTurn;
  }

  /** The user's own prompts, as the next engine is to find them. What Turnwise writes is made anew. */
  get stored(): StoredPrompt[] {
    return this.#entries.flatMap(({ id, text, ownWords, paused, own, place }) => {
      if (!own || place === 'discarded') return [];
      return { ...newPrompt(text, ownWords), id, paused: place === 'sent' ? 'unanswered' : paused };
    });
  }

  /** For a prompt that Turnwise has written. `onLeave` hears whether its turn has begun or it was discarded. */
  add(text: string, onLeave?: (delivered: boolean) => void, writing?: Writing): QueuedPrompt {
    return this.#append({ ...newPrompt(text, ''), ...writing, own: false, place: 'queued', onLeave });
  }

  /** For the user's own words. They stay in order behind those that a failed turn has paused. */
  addOwn(text: string, ownWords?: string): QueuedPrompt {
    const behindFailure = this.#queued.some(({ own, paused }) => own && paused === 'failed');
    return this.#append({
      ...newPrompt(text, ownWords),
      paused: behindFailure ? 'failed' : null,
      own: true,
      place: 'queued',
    });
  }

  /** Goes before the others, and as carefully. */
  addFirst(text: string): QueuedPrompt {
    const entry: QueueEntry = { ...newPrompt(text, ''), own: false, place: 'queued' };
    this.#entries.unshift(entry);
    this.#reordered();
    return this.#view(entry);
  }

  /** Marks a prompt as going in the agent's arguments. It is queued again unless a turn opens. */
  passInArgv(id: string): void {
    const entry = this.#entries.find((each) => each.id === id);
    if (entry) entry.place = 'in-argv';
    this.onChange();
  }

  /** Goes on delivering, as after a launch. */
  wake(): void {
    if (!this.#draining) void this.#drain();
  }

  /** Holds the prompts that are queued now, until `letGo` or until a new one shows that the user wants to go on. */
  holdBack(reason: string): void {
    for (const entry of this.#queued) entry.heldBack = reason;
  }

  letGo(): void {
    for (const entry of this.#entries) entry.heldBack = undefined;
  }

  /** The prompt goes next, as soon as the agent is at its prompt. */
  release(id: string): void {
    const entry = Object.assign(this.#find(id, this.#queued), { released: true, paused: null });
    this.#entries = [entry, ...this.#entries.filter((other) => other !== entry)];
    this.#reordered();
  }

  /** The paused prompts go on, in their order and as carefully as any. */
  unpause(): void {
    for (const entry of this.#queued) entry.paused = null;
    this.#reordered();
  }

  discard(id: string): void {
    const entry = this.#find(id, this.#listed);
    entry.released = false;
    this.#leave(entry, { kind: 'discarded' });
    const older = this.#entries.filter((other) => other.place === 'discarded' && other !== entry);
    if (older.length >= MAX_QUEUED) this.#forget((other) => other === older[0]);
  }

  /** Puts one of the user's own prompts back where it was discarded. */
  restore(id: string): void {
    const entry = this.#entries.find((each) => each.id === id && each.place === 'discarded');
    if (!entry) throw new Refusal('There is no such prompt to restore.');
    entry.place = 'queued';
    this.#outcomes.delete(id);
    this.#reordered();
  }

  /** The user's own prompts stay, and wait for their word. */
  sessionClosed(): void {
    this.agentEnded();
    for (let written; (written = this.#queued.find(({ own }) => !own));) this.discard(written.id);
    this.#pause('closed', ({ paused }) => paused !== 'unanswered');
  }

  /** Null until the prompt's turn has begun. */
  outcomeOf(id: string): PromptOutcome | null {
    const promptOutcome = this.#outcomes.get(id);
    if (!promptOutcome && !this.#entries.some((entry) => entry.id === id)) throw new Refusal(GONE);
    return promptOutcome ?? null;
  }

  userSubmitted(): void {
    for (const entry of this.#entries) entry.overtaken = true;
  }

  /** Returns the user's own words, if the turn is for a prompt of which Turnwise wrote some. */
  turnOpened({ n, prompt, startedBy }: Pick<Turn, 'n' | 'prompt' | 'startedBy'>): string | undefined {
    // An agent may record a prompt in other words, as when it attaches a file that the prompt names.
    const expected = this.#entries.find(
      ({ place, overtaken }) => place === 'in-argv' || (place === 'sent' && !overtaken && startedBy === 'user'),
    );
    return this.#delivered(expected ?? this.#heardIn(prompt), n) ?? this.#written.ownWordsIn(prompt);
  }

  /** The same for a prompt that joins turn `n`. */
  promptJoined(n: number, prompt: string): string | undefined {
    return this.#delivered(this.#heardIn(prompt), n) ?? this.#written.ownWordsIn(prompt);
  }

  /** What failed a turn, such as a usage limit, would fail each prompt after it. */
  turnEnded(turn: Turn): void {
    if (turn.outcome === 'failed') return this.#pause('failed', (entry) => !entry.paused && !isSent(entry));
    if (turn.outcome !== 'done' || !modelAnswered(turn)) return;
    for (const entry of this.#entries) if (entry.paused === 'failed') entry.paused = null;
    this.#reordered();
  }

  /** Queues again what the agent was given and started no turn for. */
  agentEnded(): void {
    this.#takeBack(({ place }) => place === 'sent');
  }

  get #queued() {
    return this.#entries.filter(({ place }) => place === 'queued');
  }

  get #listed() {
    return this.#entries.filter(({ place }) => place !== 'discarded');
  }

  get #next() {
    return this.#entries.find(({ place, paused }) => place === 'queued' && !paused);
  }

  get #awaitsTurn() {
    return this.#entries.some(isSent);
  }

  get #atPrompt() {
    return this.recipient.idle() || !!this.recipient.awaitedCommand();
  }

  #view(entry: QueueEntry): QueuedPrompt {
    const { id, text, own, paused, place } = entry;
    const doubt = entry === this.#next ? this.#shownDoubt : null;
    return { id, text, own, sent: place !== 'queued', paused, heldBecause: paused ? PAUSED_BECAUSE[paused] : doubt };
  }

  #append(entry: QueueEntry) {
    if (this.#queued.length >= MAX_QUEUED) throw new Refusal(`A session can queue at most ${MAX_QUEUED} prompts.`);
    this.letGo();
    this.#entries.push(entry);
    this.onChange();
    this.wake();
    return this.#view(entry);
  }

  #takeBack(mayHaveArrived: (entry: QueueEntry) => boolean) {
    for (const entry of this.#entries.filter(isSent)) {
      if (mayHaveArrived(entry)) entry.paused = 'unanswered';
      Object.assign(entry, { place: 'queued', released: false });
    }
    this.#reordered();
  }

  /** Discarded prompts too, or one that is restored would go by itself. */
  #pause(paused: Pause, applies: (entry: QueueEntry) => boolean) {
    for (const entry of this.#entries.filter(applies)) Object.assign(entry, { paused, released: false });
    this.#reordered();
  }

  /** Another prompt may be next now, of which the doubt that is shown need not hold. */
  #reordered() {
    this.#shownDoubt = null;
    this.onChange();
    this.wake();
  }

  #doubtAbout({ released, heldBack }: QueueEntry) {
    return released ? null : (this.recipient.awaitedCommand() ?? heldBack ?? this.recipient.doubt());
  }

  /** The user may submit what an unanswered prompt has left in the input. */
  #heardIn(prompt: string) {
    const recorded = lettersOf(prompt);
    return this.#listed.find((entry) =>
      isSent(entry)
        ? recorded.includes(lettersOf(entry.text))
        : entry.paused === 'unanswered' && recorded === lettersOf(entry.text),
    );
  }

  #delivered(entry: QueueEntry | undefined, turn: number | null) {
    if (entry) this.#leave(entry, { kind: 'delivered', turn });
    return entry?.ownWords;
  }

  /** The queue polls, because being ready depends on the screen, the clock and the foreground process. */
  async #drain() {
    this.#draining = true;
    try {
      for (; (this.#next || this.#awaitsTurn) && this.recipient.present(); await delay(POLL_MS)) {
        // An agent that is at rest again has swallowed the prompt, as when a hook blocks it.
        if (this.#awaitsTurn && this.recipient.idle()) this.#takeBack(() => true);
        const next = this.#next;
        if (next && this.#mayDeliver(next)) await this.#deliver(next);
        this.#showDoubt();
      }
    } finally {
      this.#draining = false;
    }
  }

  async #deliver(entry: QueueEntry) {
    // If that fails, what was written before is still worth sending.
    const renewed = await entry.renew?.().catch(console.error);
    if (renewed) entry.text = plainText(renewed);
    const sent = await this.recipient.deliver(entry.text, () => {
      if (!this.#mayDeliver(entry)) return false;
      Object.assign(entry, { place: 'sent', overtaken: false });
      if (entry.ownWords !== undefined) this.#written.remember(entry.text, entry.ownWords);
      return true;
    });
    if (sent && !this.recipient.startsTurns) this.#delivered(entry, null);
    else if (sent) this.#reordered();
  }

  #mayDeliver(entry: QueueEntry) {
    return this.#next === entry && !this.#awaitsTurn && this.#atPrompt && !this.#doubtAbout(entry);
  }

  #showDoubt() {
    const next = this.#next;
    const doubt = next && this.#atPrompt ? this.#doubtAbout(next) : null;
    this.#doubtSince = doubt ? (this.#doubtSince ?? Date.now()) : null;
    const shown = this.#doubtSince && Date.now() - this.#doubtSince >= DOUBT_MS ? doubt : null;
    if (shown === this.#shownDoubt) return;
    this.#shownDoubt = shown;
    this.onChange();
  }

  #leave(entry: QueueEntry, promptOutcome: PromptOutcome) {
    // First, while the prompt is still queued: whoever waits for the session must not find it at rest meanwhile.
    entry.onLeave?.(promptOutcome.kind !== 'discarded');
    this.#outcomes.set(entry.id, promptOutcome);
    for (const oldest of this.#outcomes.keys())
      if (this.#outcomes.size > REMEMBERED_FATES) this.#outcomes.delete(oldest);
    if (entry.own && promptOutcome.kind === 'discarded') entry.place = 'discarded';
    else this.#entries = this.#entries.filter((other) => other !== entry);
    this.#reordered();
  }

  #forget(applies: (entry: QueueEntry) => boolean) {
    this.#entries = this.#entries.filter((entry) => !applies(entry));
    this.onChange();
  }

  #find(id: string, among: QueueEntry[]) {
    const entry = among.find((candidate) => candidate.id === id);
    if (!entry) throw new Refusal(GONE);
    return entry;
  }
}
