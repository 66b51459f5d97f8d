// Loaded into the engine under test, to answer what only the process itself can know.
import { createServer } from 'node:net';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

delete process.env.NODE_OPTIONS;
setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const delay = monitorEventLoopDelay({ resolution: 1 });

const answers = {
  watchLoop: () => (delay.reset(), delay.enable()),
  loopDelay: () => (delay.disable(), delay.percentile(99) / 1e6),
  heap: () => (collect(), process.memoryUsage().heapUsed / 2 ** 20),
};

createServer((socket) => socket.once('data', (name) => socket.end(JSON.stringify(answers[name]()))))
  .listen(path.join(process.env.TURNWISE_HOME, 'probe'))
  .unref();
