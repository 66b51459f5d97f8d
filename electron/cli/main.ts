#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { existsSync } from 'node:fs';
import { version } from '../../package.json';
import { messageOf } from '../base/refusal';
import { addMemoryCommands } from './commands/memory';
import { printable, say } from './common/output';
import type { GlobalOptions } from './common/target';

const FAILED = 1;
const WRONG_USAGE = 2;

// The engine and every command start here. As Node, Electron would take a user's `.asar` files for folders.
process.noAsar = true;

const program = new Command('turnwise')
  .description('Run coding agents side by side, and read or undo each of their turns by itself.')
  .version(version)
  .option('--session <id|name>', 'the session to act on (default: the one in the current folder)')
  .option('--json', 'print one JSON value')
  .configureHelp({ showGlobalOptions: true })
  // Commander's errors repeat the arguments.
  .configureOutput({ outputError: (text, write) => write(printable(text)) })
  .helpCommand(true)
  .exitOverride();

// Filled in by the parse, before any action runs.
const global = program.opts<GlobalOptions>();

program.argument('[folder]', 'open the app, and this repository in it').action(async (folder?: string) => {
  if (folder && /^[\w-]+$/.test(folder) && !existsSync(folder)) {
    program.error(`error: '${folder}' is neither a command nor a folder. See \`turnwise --help\`.`);
  }
  return (await import('./open-app')).openApp(global, folder);
});

// Agents ask the memory often, and it answers sooner than the other commands load.
if (process.argv.slice(2).find((argument) => argument !== '--json') !== 'memory') {
  (await import('./client-commands')).addClientCommands(program, global);
}
addMemoryCommands(program, global);

// A reader such as `head` may leave early.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

try {
  // Left to itself, Commander misreads the arguments of an Electron that runs as Node.
  await program.parseAsync(process.argv);
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  } else {
    const noFolder = (error as NodeJS.ErrnoException).syscall === 'uv_cwd';
    say(noFolder ? 'The current folder has been removed. Change to another one.' : messageOf(error));
    process.exitCode = FAILED;
  }
}

// An engine that ran here may have left handles open, so the exit is explicit, once all output is out.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
