import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { build, createBuilder } from 'vite';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../repository';
import type { Turnwise } from '../turnwise';
import { writeElectron } from './executable';
import type { Controls } from './stand-in';

const CHECKOUT = path.join(import.meta.dirname, '../../..');
const codeOf = (built: unknown) => ([built].flat()[0] as { output: [{ code: string }] }).output[0].code;

/** The tests' own set-up builds only the engine. */
async function buildScripts() {
  const builder = await createBuilder({ logLevel: 'warn', environments: { preload: { build: { write: false } } } });
  const standIn = await build({
    configFile: false,
    logLevel: 'warn',
    build: {
      ssr: path.join(import.meta.dirname, 'stand-in.ts'),
      write: false,
      rolldownOptions: { output: { format: 'cjs' } },
    },
  });
  return {
    'dist/preload/preload.cjs': codeOf(await builder.build(builder.environments.preload!)),
    'node_modules/electron/index.js': codeOf(standIn),
  };
}
let scripts: ReturnType<typeof buildScripts> | undefined;

/** Lays out the built app as its installers do, around a stand-in for Electron. `files` are added to its folder. */
export async function installApp(world: Turnwise, files: Record<string, string> = {}) {
  const folder = path.join(world.root, 'mount');
  const app = path.join(folder, 'resources/app');
  const executable = writeElectron(
    path.join(folder, 'turnwise-app'),
    'exec node --require "$here/disguise.cjs" --require "$here/resources/app/node_modules/electron" "$here/resources/app/dist/node/main.js" "$@"',
  );
  for (const part of ['dist/node', 'resources']) {
    cpSync(path.join(CHECKOUT, part), path.join(app, part), {
      recursive: true,
      filter: (file) => !file.endsWith('.wasm'),
    });
  }
  writeFiles(app, await (scripts ??= buildScripts()));
  writeFileSync(path.join(app, 'package.json'), '{ "type": "module" }');
  writeFiles(folder, files);
  // From here a copy of the app in the data folder finds them too.
  symlinkSync(path.join(CHECKOUT, 'node_modules'), path.join(world.root, 'node_modules'));

  function start(args: string[] = [], env: Record<string, string> = {}) {
    const STAND_IN_FOR = createRequire(import.meta.url).resolve('electron');
    const child = spawn(executable, args, {
      cwd: world.root,
      env: { ...world.env, STAND_IN_PLATFORM: 'linux', STAND_IN_FOR, ...env },
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    });
    const exited = once(child, 'close').then(([code]) => code as number | null);
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await exited;
    });
    const reports: [string, unknown][] = [];
    createInterface(child.stdout!).on('line', (line) => line.startsWith('["') && reports.push(JSON.parse(line)));
    return {
      exited,
      /** The values of all reports of one kind so far. */
      seen: (what: string) => reports.filter(([kind]) => kind === what).map(([, value]) => value),
      /** Runs a function in the app's process. It resolves to nothing if that ends the app. */
      async run<Argument>(act: (controls: Controls, argument: Argument) => unknown, argument?: Argument) {
        child.send([act.toString(), argument]);
        return Promise.race([once(child, 'message').then(([{ value }]) => value), exited.then(() => {})]);
      },
    };
  }
  return { folder, start };
}
