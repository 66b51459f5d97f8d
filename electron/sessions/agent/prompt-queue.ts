import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Turn } from '../../../shared/turns';
import type { Pause, QueuedPrompt } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import type { StoredPrompt } from '../../db';

const POLL_MS = 40;
/** A screen lags behind the idle signal, so a doubt must last this long before it is shown. */
const DOUBT_MS = 2000;
const MAX_QUEUED = 100;
const REMEMBERED_FATES = 1000;
const GONE = 'That prompt is no longer queued.';

const PAUSED_BECAUSE: Record<Pause, string> = {
  failed: 'A turn failed, so this waits until one succeeds.',
  closed: 'This was still queued when the session closed.',
  unanswered: 'This was sent, but no turn was recorded for it.',
};

export interface Recipient {
  /** False for a shell, which takes a prompt without one. */
  startsTurns: boolean;
  present(): boolean;
  /** Idle, with no dialog up and no other prompt on its way. */
  idle(): boolean;
  doubt(): string | null;
  deliver(text: string, mayDeliver: () => boolean): Promise<boolean>;
}

/** What became of a prompt that has left the queue. */
export type PromptOutcome = { kind: 'delivered'; turn: number | null } | { kind: 'discarded' } | { kind: 'no-turn' };

interface QueueEntry extends StoredPrompt {
  own: boolean;
  /** The user's own prompts stay listed once `sent`, until a turn has them, and once `discarded`, to be restored. */
  place: 'queued' | 'in-argv' | 'sent' | 'discarded';
  released?: boolean;
  /** Why it waits for a while, although the agent may be idle. */
  heldBack?: string;
  onLeave?: (delivered: boolean) => void;
}

/** Control bytes would act as keys: one could end the paste, and the next answer a dialog. */
export const plainText = (text: string) =>
  text.replace(/\r\n?/g, '\n').replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, (byte) => {
    const code = byte.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });

export const newPrompt = (text: string): StoredPrompt => ({
  id: randomUUID().slice(0, 8),
  text: plainText(text),
  paused: null,
});

/** The one way in which Turnwise talks to an agent. An Enter in a dialog approves it, so in doubt a prompt waits. */
export class PromptQueue {
  #entries: QueueEntry[];
  readonly #outcomes = new Map<string, PromptOutcome>();
  #lastDelivered: string | null = null;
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
    return this.#queued.map((entry) => this.#view(entry));
  }

  /** Whether it holds a discarded prompt that can be put back, which is in memory alone. */
  get canRestore(): boolean {
    return this.#entries.some(({ place }) => place === 'discarded');
  }

  /** Whether a prompt is to go, which a paused one is not. */
  get pending(): boolean {
    return !!this.#next;
  }

  /** The user's own prompts, as the next engine is to find them. What Turnwise writes is made anew. */
  get stored(): StoredPrompt[] {
    return this.#entries.flatMap(({ id, text, paused, own, place }) =>
      own && place !== 'discarded' ? { id, text, paused: place === 'sent' ? 'unanswered' : paused } : [],
    );
  }

  /** For a prompt that Turnwise has written. `onLeave` hears whether it was delivered or discarded. */
  add(text: string, onLeave?: (delivered: boolean) => void): QueuedPrompt {
    return this.#append({ ...newPrompt(text), own: false, place: 'queued', onLeave });
  }

  /** For the user's own words. They stay in order behind those that a failed turn has paused. */
  addOwn(text: string): QueuedPrompt {
    const behindFailure = this.#queued.some(({ own, paused }) => own && paused === 'failed');
    return this.#append({ ...newPrompt(text), paused: behindFailure ? 'failed' : null, own: true, place: 'queued' });
  }

  /** Goes before the others, and as carefully. */
  addFirst(text: string): QueuedPrompt {
    const entry: QueueEntry = { ...newPrompt(text), own: false, place: 'queued' };
    this.#entries.unshift(entry);
    this.#reordered();
    return this.#view(entry);
  }

  /** Takes a prompt out to go in the agent's arguments. It is queued again unless a turn opens. */
  passInArgv(id: string): void {
    const entry = this.#entries.find((each) => each.id === id);
    if (entry) entry.place = 'in-argv';
    this.#lastDelivered = id;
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

  /** The prompt goes next, as soon as the agent is idle. */
  release(id: string): void {
    const entry = Object.assign(this.#find(id), { released: true, paused: null });
    this.#entries = [entry, ...this.#entries.filter((other) => other !== entry)];
    this.#reordered();
  }

  /** The paused prompts go on, in their order and as carefully as any. */
  unpause(): void {
    for (const entry of this.#queued) entry.paused = null;
    this.#reordered();
  }

  discard(id: string): void {
    const entry = this.#find(id);
    entry.released = false;
    this.#leave(entry, 'discarded', { kind: 'discarded' });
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

  /** Null while the prompt is still queued. */
  outcomeOf(id: string): PromptOutcome | null {
    const promptOutcome = this.#outcomes.get(id);
    if (!promptOutcome && !this.#entries.some((entry) => entry.id === id)) throw new Refusal(GONE);
    return promptOutcome ?? null;
  }

  turnOpened(turn: number): void {
    this.#conclude({ kind: 'delivered', turn });
    this.#forget(({ place }) => place === 'sent' || place === 'in-argv');
  }

  /** What failed a turn, such as a usage limit, would fail each prompt after it. */
  turnEnded({ outcome }: Pick<Turn, 'outcome'>): void {
    if (outcome === 'failed') return this.#pause('failed', ({ paused }) => !paused);
    if (outcome !== 'done') return;
    for (const entry of this.#entries) if (entry.paused === 'failed') entry.paused = null;
    this.#reordered();
  }

  /** Queues again what the agent was given and started no turn for. */
  agentEnded(): void {
    this.#takeBack('sent', 'in-argv');
  }

  get #queued() {
    return this.#entries.filter(({ place }) => place === 'queued');
  }

  get #next() {
    return this.#entries.find(({ place, paused }) => place === 'queued' && !paused);
  }

  get #awaitsTurn() {
    return this.#entries.some(({ place }) => place === 'sent');
  }

  #view(entry: QueueEntry): QueuedPrompt {
    const { id, text, own, paused } = entry;
    const doubt = entry === this.#next ? this.#shownDoubt : null;
    return { id, text, own, paused, heldBecause: paused ? PAUSED_BECAUSE[paused] : doubt };
  }

  #append(entry: QueueEntry) {
    if (this.#queued.length >= MAX_QUEUED) throw new Refusal(`A session can queue at most ${MAX_QUEUED} prompts.`);
    this.letGo();
    this.#entries.push(entry);
    this.onChange();
    this.wake();
    return this.#view(entry);
  }

  #takeBack(...places: QueueEntry['place'][]) {
    for (const entry of this.#entries.filter(({ place }) => places.includes(place))) {
      if (entry.place === 'sent') entry.paused = 'unanswered';
      Object.assign(entry, { place: 'queued', released: false });
      this.#outcomes.delete(entry.id);
      if (this.#lastDelivered === entry.id) this.#lastDelivered = null;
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
    return released ? null : (heldBack ?? this.recipient.doubt());
  }

  #conclude(promptOutcome: PromptOutcome) {
    if (this.#lastDelivered) this.#outcomes.set(this.#lastDelivered, promptOutcome);
    this.#lastDelivered = null;
  }

  /** The queue polls, because being ready depends on the screen, the clock and the foreground process. */
  async #drain() {
    this.#draining = true;
    try {
      for (; (this.#next || this.#awaitsTurn) && this.recipient.present(); await delay(POLL_MS)) {
        // An agent that is at rest again has swallowed the prompt, as when a hook blocks it.
        if (this.#awaitsTurn && this.recipient.idle()) this.#takeBack('sent');
        const next = this.#next;
        if (next && this.#mayDeliver(next)) await this.#deliver(next);
        this.#showDoubt();
      }
    } finally {
      this.#draining = false;
    }
  }

  async #deliver(entry: QueueEntry) {
    const delivered = await this.recipient.deliver(entry.text, () => {
      if (!this.#mayDeliver(entry)) return false;
      this.#conclude({ kind: 'no-turn' });
      this.#lastDelivered = entry.id;
      return true;
    });
    if (!delivered) return;
    const known = this.#outcomes.get(entry.id);
    this.#leave(
      entry,
      known || !this.recipient.startsTurns ? null : 'sent',
      known ?? { kind: 'delivered', turn: null },
    );
  }

  #mayDeliver(entry: QueueEntry) {
    return this.#next === entry && this.recipient.idle() && !this.#doubtAbout(entry);
  }

  #showDoubt() {
    const next = this.#next;
    const doubt = next && this.recipient.idle() ? this.#doubtAbout(next) : null;
    this.#doubtSince = doubt ? (this.#doubtSince ?? Date.now()) : null;
    const shown = this.#doubtSince && Date.now() - this.#doubtSince >= DOUBT_MS ? doubt : null;
    if (shown === this.#shownDoubt) return;
    this.#shownDoubt = shown;
    this.onChange();
  }

  #leave(entry: QueueEntry, place: 'sent' | 'discarded' | null, promptOutcome: PromptOutcome) {
    // First, while the prompt is still queued: whoever waits for the session must not find it at rest meanwhile.
    entry.onLeave?.(promptOutcome.kind !== 'discarded');
    this.#outcomes.set(entry.id, promptOutcome);
    for (const oldest of this.#outcomes.keys())
      if (this.#outcomes.size > REMEMBERED_FATES) this.#outcomes.delete(oldest);
    if (entry.own && place) entry.place = place;
    else this.#entries = this.#entries.filter((other) => other !== entry);
    this.#reordered();
  }

  #forget(applies: (entry: QueueEntry) => boolean) {
    this.#entries = this.#entries.filter((entry) => !applies(entry));
    this.onChange();
  }

  #find(id: string) {
    const entry = this.#queued.find((candidate) => candidate.id === id);
    if (!entry) throw new Refusal(GONE);
    return entry;
  }
}
