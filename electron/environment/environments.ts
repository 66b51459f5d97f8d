import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { adapters, findProgram } from '../agents';
import { writeAtomicallySync } from '../base/atomic-write';
import { contentOf, gitDirsOf } from '../snapshots';
import type { Caller } from '../../shared/environment';
import { contains, nearestFolder } from '../base/paths';
import { OPENED_VARIABLE, STARTED_IN_VARIABLE, without, type Environment } from '../base/variables';
import type { Database } from '../db';
import type { Worktree } from './above-checkout';
import { withDirenvOf } from './direnv';
import { withEnvrc } from './envrc';
import { askLogin, systemEnvironment, type Login } from './login';
import { loadInMain } from './main-load';
import { mergeEnvironments, OF_THE_ACCOUNT, OF_THE_LOGIN, withLocale } from './merge';
import { HOOK_SCRIPT } from './shell-hook';

interface Target {
  id: string;
  projectId: string;
  cwd: string;
}

/** The variables that a session has from its command: those that the app's sessions lack, and those that differ. */
export type LentNames = Record<'added' | 'changed', string[]>;

/** These differ between any two terminals, and no program is the worse for it. */
const INCIDENTAL = /^(TERM|COLORTERM|COLORFGBG|WINDOWID|(GPG|SSH)_TTY|SSH_(CLIENT|CONNECTION)|DIRENV_.*)$/;

const checkoutAt = (folder: string) => nearestFolder(folder, (one) => existsSync(path.join(one, '.git')));

/** A checkout that is no project yet. One of dotfiles, or the one that Turnwise runs from, says nothing of what was meant. */
function otherCheckoutAt(folder: string): string | undefined {
  const checkout = checkoutAt(folder);
  return checkout && [homedir(), import.meta.dirname].some((own) => contains(checkout, own)) ? undefined : checkout;
}

/**
 * Decides what each session's programs inherit: the login shell's environment, and that of the command that asked for
 * the session. A command's is kept in memory alone, since it holds keys.
 */
export class Environments {
  readonly #starter: Environment;
  #login: Promise<Login> | undefined;
  /** Who started each session's agent. Null is the app. */
  readonly #askers = new Map<string, { caller: Caller; folders: string[] } | null>();
  /** The connected commands, with the session that each is about. */
  readonly #visitors = new Map<Caller, string>();

  constructor(
    private readonly database: Database,
    /** The folder for scripts that start an agent through the login shell, or bash for direnv. */
    private readonly launchers: string,
    starter: NodeJS.ProcessEnv,
    /** A command started the engine on the side, so nothing of `starter` is meant for the app's sessions. */
    private readonly forCommand: boolean,
  ) {
    this.#starter = without(starter);
  }

  /** Has the login shell asked again, since installing an agent may have changed its PATH. */
  forgetLogin(): void {
    this.#login = undefined;
  }

  /** What starts a command that is on no PATH, but that the login shell knows as an alias or a function. */
  async programFor(command: string, env: Environment): Promise<string | null> {
    const { aliases, scripts } = await this.#askLogin();
    const aliased = Object.hasOwn(aliases, command) && (await findProgram(aliases[command]!, env));
    if (aliased || !Object.hasOwn(scripts, command)) return aliased || null;
    return this.#launcher(command, scripts[command]!);
  }

  /** For a request that is about no session. A null `caller` is the app. */
  async of(caller: Caller | null, folders: string[] = []): Promise<Environment> {
    const { env: login } = await this.#askLogin();
    if (!caller) return withLocale(mergeEnvironments(withDirenvOf(this.#ofApp(folders), folders), login));
    // What the login shell only passed on came from the command that started the engine, and this one has its own.
    const seed = without(systemEnvironment(this.#starter), OF_THE_ACCOUNT);
    const own = Object.fromEntries(Object.entries(login).filter(([name, value]) => seed[name] !== value));
    return withLocale(mergeEnvironments(withDirenvOf(without(caller.env), folders), own));
  }

  /** `caller`, if given, is a command that acts by itself, as one that lands does, and its own variables then hold. */
  ofSession(session: Target, caller: Caller | null = null): Promise<Environment> {
    const folders = this.#foldersOf(session);
    if (caller && !this.#isElsewhere(caller, session)) return this.of(caller, folders);
    const asker = this.#askers.get(session.id);
    if (asker) return this.of(asker.caller, [...folders, ...asker.folders]);
    // Nobody has started its agent since the engine started, so a command that runs its checks stands in.
    const [visitor = null] = [...this.#visitors].findLast(([, id]) => asker === undefined && id === session.id) ?? [];
    return this.of(visitor && !this.#isElsewhere(visitor, session) ? visitor : null, folders);
  }

  async withEnvrc(env: Environment, folder: string, worktree?: Worktree, signal?: AbortSignal) {
    const writeHook = () => this.#launcher('direnv-bash', HOOK_SCRIPT);
    return withEnvrc(
      { env, login: (await this.#askLogin()).env },
      folder,
      worktree && { ...worktree, writeHook },
      signal,
    );
  }

  async loadInMain(env: Environment, root: string, folder: string, signal?: AbortSignal) {
    return loadInMain({ env, login: (await this.#askLogin()).env }, root, folder, signal);
  }

  /** Null if no command's variables are known for the session. */
  async lentTo(session: Target): Promise<LentNames | null> {
    if (!this.#askers.get(session.id)) return null;
    const [own, usual] = await Promise.all([this.ofSession(session), this.of(null, this.#foldersOf(session))]);
    const usualPath = new Set(usual.PATH?.split(path.delimiter));
    const differs = (name: string) =>
      name === 'PATH' ? own.PATH!.split(path.delimiter).some((one) => !usualPath.has(one)) : own[name] !== usual[name];
    const names = Object.keys(without(own, INCIDENTAL, OF_THE_LOGIN))
      .filter(differs)
      .sort();
    return { added: names.filter((name) => !(name in usual)), changed: names.filter((name) => name in usual) };
  }

  /** `folder` is where in the project it was asked for. */
  created(session: Target, caller: Caller | null, folder?: string): void {
    this.#askers.set(session.id, caller && { caller, folders: folder ? [folder] : [] });
  }

  /** The session's agent is about to start again. The app, or a command in another project, leaves it what it had. */
  resumed(session: Target, caller: Caller | null): void {
    if (caller && !this.#isElsewhere(caller, session)) this.created(session, caller);
    else if (!this.#askers.has(session.id)) this.created(session, null);
  }

  closed(sessionId: string): void {
    this.#askers.delete(sessionId);
  }

  visit(caller: Caller, sessionId: string): void {
    this.#visitors.set(caller, sessionId);
  }

  leave(caller: Caller): void {
    this.#visitors.delete(caller);
  }

  /** Makes the engine's own environment, with which git answers questions, that of the user's terminal. */
  async adoptInEngine(): Promise<void> {
    const starter = withDirenvOf(this.#starter, []);
    const merged = mergeEnvironments(starter, (await this.#askLogin()).env);
    // Where the command found git and its config, the engine must too.
    const ofGit = Object.entries(merged).filter(([name]) => /^(PATH|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/.test(name));
    const own = this.forCommand ? { ...(await this.of(null)), ...Object.fromEntries(ofGit) } : merged;
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, own);
  }

  #launcher(name: string, script: string): string {
    const file = path.join(this.launchers, name);
    // Written only when it differs, since an agent is asked for its help again whenever its file is new.
    if (contentOf(file) !== script) {
      mkdirSync(this.launchers, { recursive: true });
      writeAtomicallySync(file, script, { mode: 0o700 });
    }
    return file;
  }

  #askLogin() {
    return (this.#login ??= askLogin(
      this.#starter,
      adapters.map(({ command }) => command),
    ));
  }

  #ofApp(folders: string[]): Environment {
    const startedIn = this.#starter[STARTED_IN_VARIABLE];
    const opened =
      this.#starter[OPENED_VARIABLE] ?? (startedIn && (this.#projectAt(startedIn)?.root ?? otherCheckoutAt(startedIn)));
    const isForOther = opened && folders.length > 0 && !folders.some((folder) => contains(folder, opened));
    return this.forCommand || isForOther ? {} : this.#starter;
  }

  #foldersOf({ projectId, cwd }: Target): string[] {
    return [...this.database.projects.select({ id: projectId }, ['root']).map(({ root }) => root), cwd];
  }

  /** Whether the command runs in the checkout or a worktree of another project. */
  #isElsewhere({ cwd }: Caller, session: Target): boolean {
    const project = this.#projectAt(cwd);
    return !!project && project.id !== session.projectId;
  }

  #projectAt(folder: string) {
    const projects = this.database.projects.select({}, ['id', 'root']);
    const places = [
      ...projects.map(({ id, root }) => ({ projectId: id, cwd: root })),
      ...this.database.sessions.select({}, ['projectId', 'cwd']),
    ];
    const [nearest] = places.filter(({ cwd }) => contains(cwd, folder)).sort((a, b) => b.cwd.length - a.cwd.length);
    if (nearest) return projects.find(({ id }) => id === nearest.projectId);
    // A worktree that the user made belongs to its project too.
    const checkout = checkoutAt(folder);
    return projects.find(({ root }) => checkout && gitDirsOf(root).common === gitDirsOf(checkout).common);
  }
}
