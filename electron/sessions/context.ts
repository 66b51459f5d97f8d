import type { Theme } from '../../shared/theme';
import type { AgentCatalog } from '../agents/catalog';
import type { Changes } from '../base/changes';
import type { DataFolder } from '../base/data-folder';
import type { Database } from '../db/database';
import type { Environments } from '../environment/environments';
import type { McpGrants } from '../features/memory/mcp-grants';
import type { SettingsFile } from '../settings/settings';
import type { Size } from '../terminal/screen';
import type { Configs } from '../projects/configs';
import type { VerifyLog } from '../features/checks/log';
import type { Stores } from '../turns/stores';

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
