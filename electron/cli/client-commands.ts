import type { Command } from 'commander';
import { addBisectCommand } from './commands/bisect';
import { addCheckCommands } from './commands/checks';
import { addConflictsCommand } from './commands/conflicts';
import { addEngineCommands } from './commands/engine';
import { addFindCommands } from './commands/find';
import { addForkCommand } from './commands/fork';
import { addGoalCommands } from './commands/goal';
import { addLandingCommands } from './commands/land';
import { addPullRequestCommand } from './commands/pr';
import { addRemovalCommands } from './commands/removal';
import { addRestoreCommands } from './commands/restores';
import { addReviewCommand } from './commands/review';
import { addRunCommand } from './commands/run';
import { addSessionCommands } from './commands/sessions';
import { addTaskCommands } from './commands/tasks';
import { addTerminalCommands } from './commands/terminal';
import { addTurnCommands } from './commands/turns';
import { addUsageCommand } from './commands/usage';
import type { GlobalOptions } from './common/target';

/** Every command that is a client of the engine. */
export function addClientCommands(program: Command, global: GlobalOptions): void {
  for (const add of [
    addSessionCommands,
    addTerminalCommands,
    addRunCommand,
    addTurnCommands,
    addRestoreCommands,
    addForkCommand,
    addFindCommands,
    addCheckCommands,
    addGoalCommands,
    addBisectCommand,
    addReviewCommand,
    addLandingCommands,
    addPullRequestCommand,
    addRemovalCommands,
    addConflictsCommand,
    addTaskCommands,
    addUsageCommand,
    addEngineCommands,
  ]) {
    add(program, global);
  }
}
