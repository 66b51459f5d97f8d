import { Refusal } from '../../base/refusal';
import type { Projects } from '../../projects/projects';
import type { Session } from '../session';
import type { Sessions } from '../sessions';

const isOpen = (session: Session) => session.starting || session.state !== 'closed';

export async function removeProject(projects: Projects, sessions: Sessions, id: string): Promise<void> {
  const { name } = projects.get(id);
  for (;;) {
    const own = sessions.list().filter(({ row }) => row.projectId === id);
    const open = own.filter(isOpen).length;
    if (open === 1) throw new Refusal(`${name} has an open session. Close it first.`);
    if (open > 1) throw new Refusal(`${name} has ${open} open sessions. Close them first.`);
    // A closed session that is busy may be about to resume.
    const busy = own.find(({ operations }) => operations.busy);
    if (!busy) return projects.remove(id);
    await busy.operations.drained();
  }
}
