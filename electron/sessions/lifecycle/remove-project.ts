import { isOpen } from '../../../shared/workspace';
import { Refusal } from '../../base/refusal';
import type { Projects } from '../../projects';
import type { Sessions } from '../sessions';

export async function removeProject(projects: Projects, sessions: Sessions, id: string): Promise<void> {
  const { label } = projects.get(id);
  for (;;) {
    const own = sessions.where({ projectId: id });
    const open = own.filter(isOpen).length;
    if (open === 1) throw new Refusal(`${label} has an open session. Close it first.`);
    if (open > 1) throw new Refusal(`${label} has ${open} open sessions. Close them first.`);
    // A closed session that is busy may be about to resume.
    const busy = own.find(({ lock }) => lock.busy);
    if (!busy) return projects.remove(id);
    await busy.lock.drained();
  }
}
