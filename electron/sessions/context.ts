import type { Theme } from '../../shared/theme';
import type { AgentCatalog } from '../agents/catalog';
import type { Changes } from '../changes';
import type { DataFolder } from '../data-folder';
import type { Database } from '../db/database';
import type { Environments } from '../environment/environments';
import type { McpGrants } from '../memory/mcp-grants';
import type { SettingsFile } from '../settings';
import type { Size } from '../terminal/screen';
import type { Configs } from '../verify/configs';
import type { VerifyLog } from '../verify/log';
import type { Stores } from './stores';

/** The parts of the engine that all sessions share. */
export interface Context {
  data: DataFolder;
  database: Database;
  settings: SettingsFile;
  environments: Environments;
  agents: AgentCatalog;
  stores: Stores;
  configs: Configs;
  verifyLog: VerifyLog;
  mcpGrants: McpGrants;
  changes: Changes;
  /** How the user last saw a terminal. A new one starts so, to draw its first screen right. */
  display: { theme: Theme; size: Size };
}
