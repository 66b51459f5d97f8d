import { createHash } from 'node:crypto';
import path from 'node:path';
import type { ProjectConfig } from '../../../shared/checks';
import type { Proposal } from '../../../shared/proposal';
import { toText } from '../../base/byte-paths';
import { UserGit } from '../../git';
import { listPackages } from '../../projects';
import { nodeTool, pythonRunner, readManifest, scriptsOf, suggestChecks } from '../checks';

const LIST_MS = 30_000;
const PORT = process.platform === 'win32' ? '%PORT%' : '$PORT';
const SERVER_SCRIPTS = ['dev', 'start', 'serve'];
const SERVER_FILES = ['cmd/*/main.go', '*/*/index.html', '*/*/vite.config.*'];

/** By the file that shows that a project uses it. */
const INSTALLS = {
  'uv.lock': 'uv sync --frozen',
  'poetry.lock': 'poetry install',
  'Cargo.lock': 'cargo fetch --locked',
  'go.mod': 'go mod download',
  'Gemfile.lock': 'bundle install',
};

function nodeInstall(tool: string, files: string[]) {
  if (tool === 'npm')
    return files.some((name) => /^(package-lock|npm-shrinkwrap)\.json$/.test(name))
      ? 'npm ci'
      : 'npm install --no-package-lock';
  if (!files.some((name) => /^(pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/.test(name))) return `${tool} install`;
  return `${tool} install ${files.includes('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`;
}

/** The root's own script, or else that of the first package that has a `dev`. */
async function nodeServer(root: string, tool: string, files: string[]) {
  // A folder's name goes into the command as it is.
  const packages = (await listPackages(root)).filter((folder) => /^\w[\w@./-]*$/.test(folder));
  for (const folder of ['', ...packages]) {
    const scripts = scriptsOf(await readManifest(root, path.join(folder, 'package.json')));
    const name = (folder ? ['dev'] : SERVER_SCRIPTS).find((one) => scripts.has(one));
    if (!name) continue;
    // Vite does not read PORT.
    const isVite = /^(vite|astro|vitepress)( (dev|serve)( \w+)?)?$/.test(scripts.get(name)!);
    const port = isVite ? `${tool === 'npm' ? ' --' : ''} --port ${PORT}` : '';
    return `${folder && `cd ${folder} && `}${tool} run ${name}${port}`;
  }
  const hasViteApp = (folder: string) =>
    files.includes(`${folder}/index.html`) && files.some((file) => file.startsWith(`${folder}/vite.config.`));
  const app = packages.find(hasViteApp);
  return app ? `cd ${app} && ${tool === 'npm' ? 'npx --no --' : tool} vite --port ${PORT}` : null;
}

function otherServer(files: string[]) {
  if (files.includes('manage.py')) return `${pythonRunner(files)}python manage.py runserver ${PORT}`;
  if (files.includes('bin/rails')) return 'bin/rails server';
  if (files.includes('main.go')) return 'go run .';
  const programs = files.flatMap((file) => /^(cmd\/[\w-]+)\/main\.go$/.exec(file)?.[1] ?? []);
  return programs.length === 1 ? `go run ./${programs[0]}` : null;
}

/** Goes by the files that git tracks, since only those are in a new worktree. Nothing is run. */
export async function propose(root: string, config: ProjectConfig): Promise<Proposal | null> {
  if (config.setup || config.problem) return null;
  const list = async (...args: string[]) =>
    (await UserGit.in(root).fields(['ls-files', '-z', ...args], { timeoutMs: LIST_MS })).map(toText);
  const files = await list('--', ':(glob)*', 'bin/rails', ...SERVER_FILES.map((one) => `:(glob)${one}`));
  const manifest = files.includes('package.json') ? await readManifest(root, 'package.json') : '';
  const tool = nodeTool(manifest, files);
  const installs = [
    ...(/ependencies"|"workspaces"/.test(manifest) || files.includes('pnpm-workspace.yaml')
      ? [nodeInstall(tool, files)]
      : []),
    ...Object.entries(INSTALLS).flatMap(([name, command]) => (files.includes(name) ? command : [])),
  ];
  if (installs.length === 0) return null;

  const ignored = await list('--others', '--ignored', '--exclude-standard', '--directory');
  const proposal = {
    copy: ignored.filter((file) => /(^|\/)\.env(\.[^/]+)?$/.test(file) && !config.copy.includes(file)),
    setup: installs.join(' && '),
    checks: config.checks.length > 0 ? [] : await suggestChecks(root),
    run: config.run ? null : (manifest && (await nodeServer(root, tool, files))) || otherServer(files),
  };
  return { ...proposal, fingerprint: createHash('sha256').update(JSON.stringify(proposal)).digest('hex') };
}
