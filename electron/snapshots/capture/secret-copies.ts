// `cp .env .env.bak` and `grep KEY .env > test.env` take a secret out from under its ignore rule.
import { childOf, onDisk, parentOf, readNamesSync, ROOT, statOf, type BytePath } from '../../base/byte-paths';
import { keysIn } from '../../base/keys';
import { contentOf, mainCheckoutOf } from './git-files';
import { isKind } from './output-names';
import { isForSecrets } from './settings-names';

const LARGEST_SECRET = 64 * 1024;
/** A template is meant to land, once its keys are taken out. */
const TEMPLATE = /(example|sample|template|dist)[^/]*$/;

/** Source code stays recorded, so that an undo can take a key out of it. */
const isOnlyForSecrets = (path: BytePath) =>
  isForSecrets(path) && !TEMPLATE.test(path) && !isKind(path, 'handWritten', 'bundled');

/** Those at the top and in `dir` that a worktree lacks. An agent can read them all the same. */
function secretsOfMainCheckout(root: string, dir: BytePath) {
  const main = mainCheckoutOf(root);
  if (!main) return [];
  return [...new Set([ROOT, dir])].flatMap((folder) => {
    try {
      const paths = readNamesSync(main, folder).map((name) => childOf(folder, name));
      return paths.flatMap((path) =>
        isOnlyForSecrets(path) && !statOf(onDisk(root, path)) ? [onDisk(main, path)] : [],
      );
    } catch {
      return [];
    }
  });
}

/** Whether `content` is that of one of the ignored `secrets`, or is in a file for secrets and has one of their keys. */
export function copiesSecret(root: string, secrets: BytePath[], path: BytePath, content: Buffer): boolean {
  if (content.length === 0 || content.length > LARGEST_SECRET || TEMPLATE.test(path)) return false;
  const isNamed = isOnlyForSecrets(path);
  const keys = new Set(isNamed ? keysIn(content.toString('latin1')) : []);
  const files = secrets.map((one) => onDisk(root, one));
  if (keys.size > 0) files.push(...secretsOfMainCheckout(root, parentOf(path)));
  return files.some((file) => {
    const size = statOf(file)?.size ?? Infinity;
    if (size === content.length && contentOf(file) === content.toString('latin1')) return true;
    return keys.size > 0 && size <= LARGEST_SECRET && keysIn(contentOf(file), keys).length > 0;
  });
}
