import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Tokens } from '../../shared/turns';
import { adapters, parseJson, type Launchable } from '../agents';
import { messageOf, Refusal } from '../base/refusal';
import { BoundedOutput, startProcess } from '../process';
import type { Context } from './context';
import type { Session } from './session';

const TIME_LIMIT_MINUTES = 15;
/** The answer comes last, after whatever the agent has read. */
const KEPT_OUTPUT = 8_000_000;
const CAUSE_LENGTH = 600;

export const ONE_SHOT_OPENING = 'You can read files but change nothing, and nobody can answer a question.';

export interface OneShotQuestion {
  agent: string;
  model?: string;
  /** The folder that the agent may read. */
  cwd: string;
  prompt: string;
  signal: AbortSignal;
}

export interface OneShotReply {
  text: string;
  tokens: Tokens | null;
}

/** The agent, if it is installed and has a read-only mode. */
export async function oneShotAgent(session: Session, id: string) {
  const agent = await session.launchable(id);
  if (agent.adapter) return { ...agent, adapter: agent.adapter };
  throw new Refusal(`${agent.name} has no read-only mode. Choose one of: ${adapters.map(({ id }) => id).join(', ')}.`);
}

/** Asks a fresh, read-only agent one question. All that it started has ended when this settles. */
export async function askOnce(
  context: Pick<Context, 'data'>,
  session: Session,
  question: OneShotQuestion,
): Promise<OneShotReply> {
  const { model, cwd: project, signal } = question;
  const agent = await oneShotAgent(session, question.agent);
  await mkdir(context.data.scratch, { recursive: true });
  const scratch = await mkdtemp(path.join(context.data.scratch, 'one-shot-'));
  const failure = (cause: string) => new Refusal(`${agent.name} gave no answer: ${cause.slice(-CAUSE_LENGTH)}`);
  try {
    // Not the project: the agent under review can write hooks, servers and instructions into its settings.
    const cwd = path.join(scratch, 'empty');
    await mkdir(cwd);
    const query = async (args: string[], env = {}) => {
      const { stdout, problem } = await run(agent, { args, cwd, env, input: '', signal });
      if (problem) throw failure(problem);
      return stdout;
    };
    const oneShot = await agent.adapter.oneShot({ cwd, project, env: agent.env, scratch, model, query });
    const place = `The project is in ${project}, which is not your working directory: read it by absolute paths.`;
    const input = `${ONE_SHOT_OPENING} ${place}\n\n${question.prompt}`;
    const { stdout, problem } = await run(agent, { args: oneShot.args, cwd, env: oneShot.env, input, signal });
    const { text, tokens, error = problem } = oneShot.read(stdout.split('\n').map(parseJson));
    if (error || !text?.trim()) throw failure(error || 'Its reply was empty.');
    return { text, tokens };
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof Refusal ? error : failure(messageOf(error));
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 }).catch(console.error);
  }
}

interface Run {
  args: string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
  signal: AbortSignal;
}

async function run(agent: Launchable, { args, cwd, env, input, signal }: Run) {
  const { child, ended } = startProcess(agent.path, args, {
    cwd,
    // OpenCode believes `PWD` over its real folder.
    env: { ...agent.env, ...env, PWD: cwd },
    timeoutMs: TIME_LIMIT_MINUTES * 60_000,
    signal,
    endLeftovers: true,
  });
  let stdout = '';
  const stderr = new BoundedOutput();
  child.stdout.setEncoding('utf8').on('data', (text) => {
    stdout += text;
    if (stdout.length > 2 * KEPT_OUTPUT) stdout = stdout.slice(-KEPT_OUTPUT);
  });
  child.stderr.setEncoding('utf8').on('data', (text) => stderr.add(text));
  child.stdin.end(input);

  const ending = await ended;
  if (ending.kind === 'not-started') throw ending.error;
  if (ending.kind === 'cancelled') throw new Error('It was cancelled.');
  if (ending.kind === 'timed-out') return { stdout, problem: `It was stopped after ${TIME_LIMIT_MINUTES} minutes.` };
  const { code, signal: killedBy } = ending;
  return { stdout, problem: code === 0 ? undefined : stderr.text || `It exited with ${code ?? killedBy}.` };
}
