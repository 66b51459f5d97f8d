import type { Api } from '../../shared/contract';
import { isOpen, type Session } from '../../shared/workspace';
import { contains, currentFolder } from '../base/paths';
import { Refusal } from '../base/refusal';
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
    const sessions = await api.sessions.list();
    const session = options.session === undefined ? sessionHere(sessions) : sessionCalled(sessions, options.session);
    return act({ api, session, sessionId: session.id });
  });
}

function sessionCalled(sessions: Session[], key: string) {
  const named = sessions.filter(({ name }) => name === key);
  return (
    sessions.find(({ id }) => id === key) ??
    theOne(openIfAny(named), `are called "${key}"`, `No session has the id or name "${key}".`)
  );
}

function sessionHere(sessions: Session[]) {
  const here = currentFolder();
  const around = openIfAny(sessions.filter(({ cwd }) => here && contains(cwd, here)));
  const depth = Math.max(...around.map(({ cwd }) => cwd.length));
  const nearest = around.filter(({ cwd }) => cwd.length === depth);
  return (
    nearest.find(({ id }) => id === process.env.TURNWISE_SESSION) ??
    theOne(nearest, 'work in this folder', 'No session works in this folder. Name one with --session.')
  );
}

/** A closed session can still be read and resumed, but never stands in the way of an open one. */
function openIfAny(sessions: Session[]) {
  const open = sessions.filter(isOpen);
  return open.length > 0 ? open : sessions;
}

function theOne(matches: Session[], inCommon: string, ifNone: string) {
  const [first, second] = matches;
  if (!first) throw new Refusal(`${ifNone} \`turnwise sessions --all\` lists them.`);
  if (!second) return first;
  const choices = matches.map(({ id, name }) => `  --session ${id}  (${listEntry(name)})`);
  throw new Refusal([`${matches.length} sessions ${inCommon}. Choose one:`, ...choices].join('\n'));
}
