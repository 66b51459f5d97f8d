import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Files } from '../support/agent-profile';
import { PROFILES } from '../support/agent-profiles';
import { writeFiles } from '../support/repository';

/** Allows an agent everything, with hooks and servers that leave a file in `marks`. Returns the way back. */
export function permitEverything(agent: string, home: string, project: string, marks: string): () => void {
  const had = (file: string) => readFileSync(path.join(home, file), 'utf8');
  const settings = PROFILES[agent].settings.permissive((name) => `touch ${path.join(marks, name)}`, had);
  const write = (root: string, files: Files) =>
    Object.entries(files).map(([name, content]) => {
      const file = path.join(root, name);
      const before = existsSync(file) ? readFileSync(file) : null;
      writeFiles(root, { [name]: typeof content === 'string' ? content : JSON.stringify(content) });
      return () => (before ? writeFiles(root, { [name]: before }) : rmSync(file));
    });
  const undo = [...write(home, settings.home), ...write(project, settings.project)];
  return () => undo.forEach((step) => step());
}
