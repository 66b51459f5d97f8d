// Takes the names of the measures to run. By default, all.
import { cpus, loadavg } from 'node:os';
import { figure } from '../figures';
import { measureConflicts } from './conflicts';
import { measureCrowd } from './crowd';
import { measureHistory } from './history';
import { measureIdle } from './idle';
import { measureSoak } from './soak';
import { measureThroughput } from './throughput';

const MEASURES = {
  throughput: measureThroughput,
  crowd: measureCrowd,
  idle: measureIdle,
  history: measureHistory,
  soak: measureSoak,
  conflicts: measureConflicts,
};
const asked = process.argv.slice(2);

console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${figure(loadavg()[0]!)}\n`);
console.log('| Measure | Baseline | Result | Target |\n|---|---|---|---|');
for (const [name, measure] of Object.entries(MEASURES)) if (asked.length === 0 || asked.includes(name)) await measure();
