import type { Theme } from '../../shared/theme';
import type { AgentCatalog } from '../agents';
import type { Changes } from '../base/changes';
import type { DataFolder } from '../base/data-folder';
import type { Emitter } from '../base/emitter';
import type { Database } from '../db';
import type { Environments } from '../environment';
import type { Configs } from '../projects';
import type { SettingsFile } from '../settings';
import type { Size } from '../terminal';
import type { Stores } from '../turns';
import type { Events } from './events';
import type { Session } from './session';

/** A session, something of the `workspace` that may bear on any open session, or the number of `clients`. */
export type Change = Session | 'workspace' | 'clients';

/** The parts of the engine that all sessions share. */
export interface Context {
  data: DataFolder;
  database: Database;
  settings: SettingsFile;
  environments: Environments;
  agents: AgentCatalog;
  stores: Stores;
  configs: Configs;
  changes: Changes<Change>;
  events: Emitter<Events>;
  /** How often each session's agent has been launched, for views to go by. It is kept for as long as that can resume. */
  launches: Map<string, number>;
  /** How the user last saw a terminal. A new one starts so, to draw its first screen right. */
  display: { theme: Theme; size: Size };
}
