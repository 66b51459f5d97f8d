import type { Api } from '../../../shared/contract';
import type { Session } from '../../../shared/workspace';
import { currentFolder } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { withEngine } from './engine-client';
import { listEntry } from './output';

export interface GlobalOptions {
  json?: boolean;
  session?: string;
}

export interface Target {
  api: Api;
  session: Session;
  sessionId: string;
}

/** Runs `act` on the session that the command is meant for. */
export function withSession<T>(options: GlobalOptions, act: (target: Target) => Promise<T>): Promise<T> {
  return withEngine(async (api) => {
    const session = await (options.session === undefined ? sessionHere(api) : sessionCalled(api, options.session));
    return act({ api, session, sessionId: session.id });
  });
}

export async function sessionCalled(api: Api, key: string) {
  return theOne(await api.sessions.find({ key }), `are called "${key}"`, `No session has the id or name "${key}".`);
}

async function sessionHere(api: Api) {
  const around = await api.sessions.find({ folder: currentFolder() ?? undefined });
  const depth = Math.max(...around.map(({ cwd }) => cwd.length));
  const nearest = around.filter(({ cwd }) => cwd.length === depth);
  return (
    nearest.find(({ id }) => id === process.env.TURNWISE_SESSION) ??
    theOne(nearest, 'work in this folder', 'No session works in this folder. Name one with --session.')
  );
}

function theOne(matches: Session[], inCommon: string, ifNone: string) {
  const [first, second] = matches;
  if (!first) throw new Refusal(`${ifNone} \`turnwise sessions --all\` lists them.`);
  if (!second) return first;
  const choices = matches.map(({ id, name }) => `  --session ${id}  (${listEntry(name)})`);
  throw new Refusal([`${matches.length} sessions ${inCommon}. Choose one:`, ...choices].join('\n'));
}
