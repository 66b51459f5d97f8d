import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { QueuedPrompt } from '../../shared/workspace';
import { Refusal } from '../refusal';

const POLL_MS = 40;
/** A screen lags behind the idle signal, so a doubt must last this long before it is shown. */
const DOUBT_MS = 2000;
const MAX_QUEUED = 100;
const REMEMBERED_FATES = 1000;

export interface Recipient {
  present(): boolean;
  /** Idle, with no dialog up and no other prompt on its way. */
  idle(): boolean;
  doubt(): string | null;
  deliver(text: string, mayDeliver: () => boolean): Promise<boolean>;
}

/** What became of a prompt that has left the queue. */
export type Fate = { kind: 'delivered'; turn: number | null } | { kind: 'discarded' } | { kind: 'no-turn' };

/** Control bytes would act as keys: one could end the paste, and the next answer a dialog. */
export const plainText = (text: string) =>
  text.replace(/\r\n?/g, '\n').replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, (byte) => {
    const code = byte.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : '\ufffd';
  });

const promptOf = (text: string): QueuedPrompt => ({
  id: randomUUID().slice(0, 8),
  text: plainText(text),
  heldBecause: null,
});

/** The one way in which Turnwise talks to an agent. An Enter in a dialog approves it, so in doubt a prompt waits. */
export class PromptQueue {
  #prompts: QueuedPrompt[] = [];
  readonly #own = new Set<string>();
  readonly #released = new Set<string>();
  readonly #fates = new Map<string, Fate>();
  readonly #onLeave = new Map<string, (delivered: boolean) => void>();
  /** Why each of these waits although the agent may be idle. */
  readonly #heldBack = new Map<string, string>();
  /** The user's first prompt, from when it goes in the agent's arguments until a turn opens. */
  #inArgv: string | null = null;
  #lastDelivered: string | null = null;
  #doubtSince: number | null = null;
  #draining = false;

  constructor(
    private readonly recipient: Recipient,
    private readonly onChange: () => void,
    /** The user's own prompts from before a restart. */
    kept: string[] = [],
  ) {
    this.#prompts = kept.map(promptOf);
    for (const { id } of this.#prompts) this.#own.add(id);
  }

  get prompts(): QueuedPrompt[] {
    return this.#prompts;
  }

  /** `onLeave` hears whether the prompt was delivered or discarded. */
  add(text: string, onLeave?: (delivered: boolean) => void): QueuedPrompt {
    if (this.#prompts.length >= MAX_QUEUED) throw new Refusal(`A session can queue at most ${MAX_QUEUED} prompts.`);
    this.letGo();
    const prompt = this.#insert(text, this.#prompts.length);
    if (onLeave) this.#onLeave.set(prompt.id, onLeave);
    return prompt;
  }

  /** For the user's own words, which outlast a restart. What Turnwise writes is made anew. */
  addOwn(text: string): QueuedPrompt {
    const prompt = this.add(text);
    this.#own.add(prompt.id);
    this.onChange();
    return prompt;
  }

  get own(): string[] {
    const queued = this.#prompts.flatMap(({ id, text }) => (this.#own.has(id) ? text : []));
    return this.#inArgv ? [this.#inArgv, ...queued] : queued;
  }

  /** Keeps a prompt that was given to the agent at its start, and queues it if the agent has `ended` before a turn. */
  async keepUntilTurn(text: string, ended: Promise<void>): Promise<void> {
    this.#inArgv = text;
    this.onChange();
    await ended;
    if (!this.#inArgv) return;
    this.#own.add(this.addFirst(text).id);
    this.#inArgv = null;
    this.onChange();
  }

  /** Goes on delivering, as after a launch. */
  wake(): void {
    if (!this.#draining) void this.#drain();
  }

  /** Goes before the others, and as carefully. */
  addFirst(text: string): QueuedPrompt {
    return this.#insert(text, 0);
  }

  /** Holds the prompts that are queued now, until `letGo` or until a new one shows that the user wants to go on. */
  holdBack(reason: string): void {
    for (const { id } of this.#prompts) this.#heldBack.set(id, reason);
  }

  letGo(): void {
    this.#heldBack.clear();
  }

  /** It goes next, as soon as the agent is idle. */
  release(id: string): void {
    const prompt = this.#find(id);
    this.#released.add(id);
    this.#set([{ ...prompt, heldBecause: null }, ...this.#without(id)]);
  }

  discard(id: string): void {
    this.#leave(this.#find(id).id, { kind: 'discarded' });
  }

  clear(): void {
    for (const { id } of this.#prompts) this.discard(id);
  }

  /** Null while the prompt is still queued. */
  fateOf(id: string): Fate | null {
    const fate = this.#fates.get(id);
    if (!fate) this.#find(id);
    return fate ?? null;
  }

  turnOpened(turn: number): void {
    this.#conclude({ kind: 'delivered', turn });
    this.#inArgv = null;
    this.onChange();
  }

  #insert(text: string, index: number) {
    const prompt = promptOf(text);
    const others = index === 0 ? this.#prompts.map((other) => ({ ...other, heldBecause: null })) : this.#prompts;
    this.#set(others.toSpliced(index, 0, prompt));
    this.wake();
    return prompt;
  }

  #doubtAbout(id: string) {
    return this.#released.has(id) ? null : (this.#heldBack.get(id) ?? this.recipient.doubt());
  }

  #conclude(fate: Fate) {
    if (this.#lastDelivered) this.#fates.set(this.#lastDelivered, fate);
    this.#lastDelivered = null;
  }

  /** It polls, because being ready depends on the screen, the clock and the foreground process. */
  async #drain() {
    this.#draining = true;
    try {
      for (let next; (next = this.#prompts[0]) && this.recipient.present(); await delay(POLL_MS)) {
        if (this.#mayDeliver(next.id)) await this.#deliver(next);
        this.#showDoubt();
      }
    } finally {
      this.#draining = false;
    }
  }

  async #deliver({ id, text }: QueuedPrompt) {
    const delivered = await this.recipient.deliver(text, () => {
      if (!this.#mayDeliver(id)) return false;
      this.#conclude({ kind: 'no-turn' });
      this.#lastDelivered = id;
      return true;
    });
    if (delivered) this.#leave(id, this.#fates.get(id) ?? { kind: 'delivered', turn: null });
  }

  #mayDeliver(id: string) {
    return this.#prompts[0]?.id === id && this.recipient.idle() && !this.#doubtAbout(id);
  }

  #showDoubt() {
    const [next, ...rest] = this.#prompts;
    const doubt = next && this.recipient.idle() ? this.#doubtAbout(next.id) : null;
    this.#doubtSince = doubt ? (this.#doubtSince ?? Date.now()) : null;
    const heldBecause = this.#doubtSince && Date.now() - this.#doubtSince >= DOUBT_MS ? doubt : null;
    if (next && next.heldBecause !== heldBecause) this.#set([{ ...next, heldBecause }, ...rest]);
  }

  #leave(id: string, fate: Fate) {
    this.#released.delete(id);
    this.#own.delete(id);
    this.#onLeave.get(id)?.(fate.kind !== 'discarded');
    this.#onLeave.delete(id);
    this.#fates.set(id, fate);
    for (const oldest of this.#fates.keys()) if (this.#fates.size > REMEMBERED_FATES) this.#fates.delete(oldest);
    this.#set(this.#without(id));
  }

  #find(id: string) {
    const prompt = this.#prompts.find((candidate) => candidate.id === id);
    if (!prompt) throw new Refusal('That prompt is no longer queued.');
    return prompt;
  }

  #without(id: string) {
    return this.#prompts.filter((prompt) => prompt.id !== id);
  }

  #set(prompts: QueuedPrompt[]) {
    this.#prompts = prompts;
    this.onChange();
  }
}
