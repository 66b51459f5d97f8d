import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Caller } from '../../shared/environment';
import type { Session as SessionView, Workspace } from '../../shared/workspace';
import type { TableSchema } from '../db';
import type { Projects } from '../projects';
import type { Context } from './context';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** All that a feature is given. */
export interface Core {
  context: Context;
  projects: Projects;
  sessions: Sessions;
  /** A session as clients see it, with what every feature adds. */
  describe: (session: Session) => SessionView;
}

/** What a route knows of the socket that its call came on. */
export interface CallContext {
  /** A null `caller` is the app. */
  connection: { caller: Caller | null };
}

export type HttpHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** What a feature gives to the engine. The steps run in this order. */
export interface FeatureParts {
  /** The feature's part of the contract, under the same keys. */
  routes: object;
  /** Plain HTTP, by path. A handler checks its own credentials. */
  http?: Record<string, HttpHandler>;
  describeSession?(session: Session): Partial<SessionView>;
  describeWorkspace?(): Partial<Workspace>;
  /** Settles what the last engine left half done, before restores and turns are. Nothing of it wrote after `diedBy`. */
  recover?(diedBy: number): Promise<void>;
  /** Recovery is over, and the server listens. */
  start?(port: number): void;
  periodic?: { everyMs: number; run(): unknown }[];
  /** Called just before the agents are ended, and awaited with them. */
  stop?(): unknown;
  /** The sessions have stopped, and the database is still open. */
  close?(): unknown;
}

export interface Feature<Parts extends FeatureParts = FeatureParts> {
  tables?: TableSchema[];
  create(core: Core): Parts;
}

/** Keeps the types of the routes and views, so that the compiler finds a missing one. */
export const defineFeature = <Parts extends FeatureParts>(feature: Feature<Parts>) => feature;

function per<Owner extends object, State>(create: (owner: Owner) => State): (owner: Owner) => State {
  const states = new WeakMap<Owner, State>();
  return (owner) => {
    if (!states.has(owner)) states.set(owner, create(owner));
    return states.get(owner)!;
  };
}

/** A feature's state for each session. It is made on first use, and unloaded with a closed session. */
export const perSession = <State>(create: (session: Session) => State) => per(create);

/** For a part of a feature that another feature uses too. */
export const perEngine = <State>(create: (core: Core) => State) => per(create);
