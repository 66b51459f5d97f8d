import type { Git } from './git';

const IDLE_MS = 15_000;
/** A git that leaves a question unanswered for this many idle periods is stuck, as on a named pipe. */
const MAX_SILENT_PERIODS = 4;

/** Given the unread output, the length of the next reply, as soon as that is known. */
export type ReplyLength = (output: Buffer) => number | undefined;

interface PendingRequest {
  measure: ReplyLength;
  length?: number;
  resolve(reply: Buffer): void;
  reject(error: Error): void;
}

/** Measures a reply of `count` fields that each end in `terminator`. */
export function terminated(count: number, terminator: '\n' | '\0'): ReplyLength {
  let end = 0;
  return (output) => {
    for (; count > 0; count--) {
      const next = output.indexOf(terminator.charCodeAt(0), end);
      if (next < 0) return undefined;
      end = next + 1;
    }
    return end;
  };
}

/** A long-lived git that answers questions in order. It starts on demand, and ends when idle. */
export class GitPipe {
  private running?: ReturnType<Git['start']> & { questions: PendingRequest[]; idle: NodeJS.Timeout };

  constructor(
    private readonly git: Git,
    private readonly args: string[],
  ) {}

  ask(input: string | Buffer, measure: ReplyLength): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const { child, questions } = (this.running ??= this.start());
      questions.push({ measure, resolve, reject });
      child.stdin.write(input);
    });
  }

  /** Ends the process once it has answered. A later question starts another. */
  async stop(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    running?.child.stdin.end();
    await running?.ended;
  }

  private start() {
    const started = this.git.start(this.args, { timeoutMs: null });
    const { child, ended } = started;
    let silentPeriods = 0;
    const questions: PendingRequest[] = [];
    const idle = setTimeout(() => {
      if (++silentPeriods >= MAX_SILENT_PERIODS) return started.cancel();
      idle.refresh();
      if (questions.length === 0 && this.running?.child === child) void this.stop();
    }, IDLE_MS).unref();

    let chunks: Buffer[] = [];
    let unread = 0;
    child.stdout.on('data', (chunk: Buffer) => {
      idle.refresh();
      silentPeriods = 0;
      chunks.push(chunk);
      unread += chunk.length;
      if (unread < (questions[0]?.length ?? 0)) return;
      let output = chunks.length === 1 ? chunk : Buffer.concat(chunks);
      for (let next = questions[0]; next; next = questions[0]) {
        next.length ??= next.measure(output);
        if (next.length === undefined || next.length > output.length) break;
        questions.shift();
        next.resolve(output.subarray(0, next.length));
        output = output.subarray(next.length);
      }
      chunks = output.length > 0 ? [output] : [];
      unread = output.length;
    });

    void ended.then(({ failure }) => {
      clearTimeout(idle);
      if (this.running?.child === child) this.running = undefined;
      for (const question of questions.splice(0)) question.reject(failure());
    });
    return { ...started, questions, idle };
  }
}
