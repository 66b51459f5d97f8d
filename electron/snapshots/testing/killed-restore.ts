import { intercept } from './intercept';
import { Project } from './project';

// Goes back to a snapshot, and dies at the given point: a callback's name, or the number of a rename in the folder.
const [dir, snapshot = '', point] = process.argv.slice(2);
function reach(here: string) {
  if (here === point) process.kill(process.pid, 'SIGKILL');
}

const project = new Project(dir);
await project.open();
let renames = 0;
intercept('renameSync', (path) => {
  if (path.startsWith(project.root)) reach(String(++renames));
});
await project.back(snapshot, { onPlanned: async () => reach('onPlanned'), onApplied: async () => reach('onApplied') });
await project.store.close();
