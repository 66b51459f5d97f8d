// Serves the page with hot reloading, and restarts the engine and the desktop app when their code changes.
import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createBuilder, createServer, type Plugin, type ProxyOptions } from 'vite';
import { dataFolder } from '../electron/base/data-folder';
import { Serial } from '../electron/base/serial';
import { runDesktopApp } from '../electron/cli/desktop-app';

// A restart ends all agents, so development keeps away from the data of the Turnwise that is used for work.
process.env.TURNWISE_HOME ||= `${dataFolder().root}-dev`;

/** The page keeps this token, while each new engine has one of its own. */
const pageToken = randomBytes(32).toString('hex');
const current: { engine?: ChildProcess; url?: URL } = {};

const toEngine: ProxyOptions = {
  ws: true,
  target: 'http://127.0.0.1:0',
  rewrite: (path) => path.replace(`token=${pageToken}`, current.url?.hash.slice(1) ?? ''),
  configure: (_, options) => Object.defineProperty(options, 'target', { get: () => `http://${current.url?.host}` }),
};
const vite = await createServer({ server: { host: '127.0.0.1', proxy: { '^/(api|terminal|hello)\\?': toEngine } } });
await vite.listen();
process.env.TURNWISE_DEV_URL = `${vite.resolvedUrls?.local[0]}#token=${pageToken}`;

async function restart() {
  if (current.engine?.kill()) await once(current.engine, 'exit');
  const engine = spawn(process.execPath, ['dist/node/cli.js', 'serve'], { stdio: ['ignore', 'pipe', 'inherit'] });
  current.engine = engine;
  for await (const url of createInterface(engine.stdout)) {
    current.url = new URL(url);
    // The desktop app attaches to this engine, and ends with it.
    void runDesktopApp([]).then((obstacle) => {
      if (obstacle) console.log(`${obstacle}\nThe desktop app cannot start, so open ${process.env.TURNWISE_DEV_URL}`);
    });
    return;
  }
}

const restarts = new Serial();
const restartOnBuild: Plugin = {
  name: 'restart-on-build',
  applyToEnvironment: ({ name }) => name === 'node',
  writeBundle: () => void restarts.run(restart),
};
// The folders are not emptied, since an engine may be loading from them.
const watching = { build: { watch: {}, emptyOutDir: false } };
const environments = { preload: watching, node: watching };
const builder = await createBuilder({ logLevel: 'warn', environments, plugins: [restartOnBuild] });
for (const name of Object.keys(environments)) await builder.build(builder.environments[name]!);
process.on('exit', () => current.engine?.kill());
