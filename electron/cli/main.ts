#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { existsSync } from 'node:fs';
import { version } from '../../package.json';
import { messageOf } from '../refusal';
import { addBisectCommand } from './commands/bisect';
import { addCheckCommands } from './commands/checks';
import { addEngineCommands } from './commands/engine';
import { addGoalCommands } from './commands/goal';
import { addLandingCommands } from './commands/land';
import { addRestoreCommands } from './commands/restores';
import { addReviewCommand } from './commands/review';
import { addSessionCommands } from './commands/sessions';
import { addTerminalCommands } from './commands/terminal';
import { addTurnCommands } from './commands/turns';
import { openApp } from './open-app';
import { say } from './output';
import type { GlobalOptions } from './target';

const FAILED = 1;
const WRONG_USAGE = 2;

const program = new Command('turnwise')
  .description('Run coding agents side by side, and read or undo each of their turns by itself.')
  .version(version)
  .option('--session <id|name>', 'the session to act on (default: the one in the current folder)')
  .option('--json', 'print one JSON value')
  .configureHelp({ showGlobalOptions: true })
  .helpCommand(true)
  .exitOverride();

// Filled in by the parse, before any action runs.
const global = program.opts<GlobalOptions>();

program.argument('[folder]', 'open the app, and this repository in it').action((folder?: string) => {
  if (folder && /^[\w-]+$/.test(folder) && !existsSync(folder)) {
    program.error(`error: '${folder}' is neither a command nor a folder. See \`turnwise --help\`.`);
  }
  return openApp(global, folder);
});

for (const add of [
  addSessionCommands,
  addTerminalCommands,
  addTurnCommands,
  addRestoreCommands,
  addCheckCommands,
  addGoalCommands,
  addBisectCommand,
  addReviewCommand,
  addLandingCommands,
  addEngineCommands,
]) {
  add(program, global);
}

// A reader such as `head` may leave early.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    say(messageOf(error));
    process.exitCode = FAILED;
  }
}

// An engine that ran here may have left handles open, so the exit is explicit, once all output is out.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
