// Whoever adds `.env` to the project's ignore rules does so in the main checkout, and means its worktrees too.
import { basename, dirname } from 'node:path';
import { ancestorsOf, childOf, onDisk, ROOT, toBytes, toText, type BytePath } from '../../base/byte-paths';
import { UserGit, type Git } from '../../git';
import { Failure } from '../../process';
import { contentOf, gitDirsOf, isPipe, QUICK } from './git-files';
import { isNamedAsSettings } from './settings-names';

const GITIGNORE = toBytes('.gitignore');

/** Of a linked worktree. A bare repository has none. */
function mainCheckoutOf(root: string): string | undefined {
  const { own, common } = gitDirsOf(root);
  return own !== common && basename(common) === '.git' ? dirname(common) : undefined;
}

/** Without comments and exceptions. */
const rulesIn = (text: string) =>
  new Set(
    text
      .replace(/^\xEF\xBB\xBF/, '')
      .split('\n')
      .flatMap((line) => (/^[^#!\s]/.test(line) ? line.trimEnd() : [])),
  );

/** Spares nearly every capture from starting git, which decides. */
const mayMatch = (rule: string, path: BytePath) =>
  rule.split(/\[.*\]|[*?/\\]/).every((part) => path.toLowerCase().includes(part.toLowerCase()));

/**
 * Whether the main checkout ignores these settings of a worktree, by a rule that it gained after the two parted. Other
 * work stays undoable whatever a colleague ignores.
 */
export async function isIgnoredByNewRule(root: string, git: Git, path: BytePath): Promise<boolean> {
  const main = isNamedAsSettings(path) && mainCheckoutOf(root);
  if (!main) return false;
  const files = [ROOT, ...ancestorsOf(path)].map((dir) => childOf(dir, GITIGNORE));
  const extra = files.flatMap((file) => {
    const [theirs, ours] = [main, root].map((folder) => rulesIn(contentOf(onDisk(folder, file))));
    return [...theirs!].filter((rule) => !ours!.has(rule) && mayMatch(rule, path));
  });
  if (extra.length === 0 || files.some((file) => isPipe(onDisk(main, file)))) return false;
  try {
    const options = { ...QUICK, expect: [0, 1, 128] };
    const question = { ...options, input: Buffer.from(`./${path}\0`, 'latin1') };
    const [file, , rule] = await UserGit.reader(main).fields(
      ['check-ignore', '--no-index', '--stdin', '-zv'],
      question,
    );
    if (!file || !rule || !extra.includes(rule)) return false;
    const fork = await git.text(['merge-base', 'HEAD', 'main-worktree/HEAD'], options);
    if (!fork) return false;
    const { output } = await git.run(['cat-file', 'blob', `${fork}:${toText(file)}`], options);
    return !rulesIn(output.toString('latin1')).has(rule);
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}
