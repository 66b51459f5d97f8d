import path from 'node:path';
import { toText } from '../base/byte-paths';
import { UserGit } from '../git';

const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod', 'Gemfile', 'composer.json', 'pom.xml'];

/** The packages of a monorepo, as folders from its root. */
export async function listPackages(root: string): Promise<string[]> {
  const files = await UserGit.in(root).fields(['ls-files', '-z', '--', ...MANIFESTS.map((name) => `*/${name}`)]);
  return [...new Set(files.map((file) => path.posix.dirname(toText(file))))];
}
