import { asWritten } from '../signals/prompt-text';
import type { TurnEnd, TurnReporter } from '../signals/turn-reporter';
import type { Message, Part } from './events';

/** The text that OpenCode makes up as the prompt of a `!` command. */
const SHELL_NOTICE = 'The following tool was executed by the user';

interface Prompt {
  id: string;
  session: string;
  /** What its parts have shown it to be. `notice` is text that OpenCode wrote itself. */
  kind: 'notice' | 'typed' | 'shell' | 'compaction';
  reported: boolean;
}

/** Reads the messages of conversations other than subagents'. A message comes first, then its parts, then updates. */
export class Messages {
  readonly #prompts = new Map<string, Prompt>();
  readonly #replies = new Map<string, Message>();
  #lastReply: Message | undefined;
  #failure: TurnEnd | undefined;

  constructor(private readonly report: TurnReporter) {}

  /** How the turn ended, given that OpenCode is idle. It says so once too early, before a cut reply's last update. */
  get ending(): { ending: TurnEnd; final: boolean } {
    const reply = this.#lastReply;
    const isCommand = this.#prompts.get(reply?.parentID ?? '')?.kind === 'shell';
    // A refused permission and an interrupted retry raise no error, but leave the model without the last word.
    const finished = isCommand || (reply?.finish !== undefined && reply.finish !== 'tool-calls');
    return {
      ending: this.#failure ?? { outcome: finished ? 'done' : 'interrupted' },
      final: !reply || reply.time.completed !== undefined,
    };
  }

  fail(name: string, message = name): void {
    this.#failure = name === 'MessageAbortedError' ? { outcome: 'interrupted' } : { outcome: 'failed', error: message };
  }

  readMessage(message: Message): void {
    const { id, role, sessionID } = message;
    if (role === 'assistant') this.#readReply(message);
    else if (!this.#prompts.has(id)) this.#prompts.set(id, { id, session: sessionID, kind: 'notice', reported: false });
  }

  countTokens({ id, tokens, cost }: Message): void {
    if (tokens?.input || tokens?.output) this.report.usage(id, { ...tokens, cost });
  }

  readPart(part: Part): void {
    const prompt = this.#prompts.get(part.messageID);
    if (prompt) return this.#readPromptPart(prompt, part);
    const reply = this.#replies.get(part.messageID);
    if (!reply || reply !== this.#lastReply || reply.summary) return;
    const answered = this.#prompts.get(reply.parentID ?? '');
    if (part.type === 'text') this.report.details({ reply: part.text });
    else if (answered?.kind === 'shell' && part.state) this.#begin(answered, `!${part.state.input.command}`, 'user');
  }

  #readPromptPart(prompt: Prompt, { type, text, synthetic }: Part) {
    if (type === 'compaction') {
      prompt.kind = 'compaction';
    } else if (type === 'text' && !synthetic) {
      prompt.kind = 'typed';
      this.#begin(prompt, asWritten(text), 'user');
    } else if (text === SHELL_NOTICE) prompt.kind = 'shell';
  }

  #readReply(reply: Message) {
    const { id, parentID = '', modelID } = reply;
    const prompt = this.#prompts.get(parentID);
    if (!prompt) return;
    if (!this.#replies.has(id)) {
      if (prompt.kind === 'notice') this.#begin(prompt, '', 'agent');
      if (prompt.kind === 'compaction') this.report.localCommand();
      // OpenCode has got over the error, as it does with a full context by compacting.
      this.#failure = undefined;
    } else if (id !== this.#lastReply?.id) return;
    this.#replies.set(id, reply);
    this.#lastReply = reply;
    if (prompt.kind === 'shell') return;
    this.report.details({ model: modelID });
    this.countTokens(reply);
  }

  #begin(prompt: Prompt, text: string, from: 'user' | 'agent') {
    if (prompt.reported) return;
    prompt.reported = true;
    this.#failure = undefined;
    this.report.prompt(text, from);
    this.report.bookmark(prompt.session, prompt.id);
    this.report.conversation(prompt.session);
  }
}
