import { cpus } from 'node:os';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { medians, row, speedRow } from './comparison';
import { engineMemory } from './engine-ram';
import { figure } from './figures';
import { git, repository } from './repositories';
import { Subject, timed } from './subject';

const ROUNDS = 15;
const SLOW_ROUNDS = 7;

const small = await Subject.open(1000);
const medium = await Subject.open(10_000);
const large = await Subject.open(100_000);
const version = git(large.root, '--version').toString().trim();
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}, ${version}\n`);

const stalls = monitorEventLoopDelay({ resolution: 1 });
stalls.enable();
const first = await timed(() => large.session.capture());
stalls.disable();
const stored = await large.session.store.size();
await large.session.restart();
const restarted = await timed(() => large.session.capture());

console.log('| Measure | Recipe | Turnwise | Result | Target |\n|---|---|---|---|---|');
const quick = await medians(ROUNDS, {
  small: () => small.captures(5),
  medium: () => medium.captures(5),
  large: () => large.captures(5),
  duringScan: () => large.capturesDuringScan(),
  unchanged: () => large.captures(0),
});
speedRow('Capture, 100,000 files, 5 changed', quick.large, 15);
speedRow('The same, during the scan of a turn’s end', quick.duringScan, 15);
speedRow('Capture, 10,000 files, 5 changed', quick.medium, 4);
speedRow('Capture, 100,000 files, none changed', quick.unchanged, 100);
const growth = quick.large.turnwise / quick.small.turnwise;
row(
  'Capture, 1,000 files, 5 changed',
  `${figure(quick.small.recipe)} ms`,
  `${figure(quick.small.turnwise)} ms`,
  `100,000 files take ${figure(growth)}× as long`,
  'at most 2×',
  growth <= 2,
);

const slow = await medians(SLOW_ROUNDS, {
  medium: () => medium.captures(5000),
  large: () => large.captures(5000),
});
speedRow('Capture, 10,000 files, 5,000 changed', slow.medium, 1);
speedRow('Capture, 100,000 files, 5,000 changed', slow.large, 1);
const scan = await timed(() => large.session.rescan());
for (const { session } of [small, medium, large]) await session.close();

const [empty, full] = [await engineMemory(repository(0)), await engineMemory(large.root)];
const more = (kind: keyof typeof full) => `${figure(full[kind] - empty[kind])} MB`;
row('Engine memory, 100,000 files over none', '', more('engine'), '', 'under 100 MB', full.engine - empty.engine < 100);

console.log(`\nThe engine's git processes, which end when idle, take ${more('git')} more.`);
console.log(
  `The first snapshot of 100,000 files takes ${figure(first)} ms and ${figure(stored / 2 ** 20)} MB of disk.`,
);
console.log(`It holds the event loop for at most ${figure(stalls.max / 1e6)} ms.`);
console.log(`The scan of a turn's end takes ${figure(scan)} ms.`);
console.log(`The first capture after a restart takes ${figure(restarted)} ms.`);
