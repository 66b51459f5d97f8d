import { posix } from 'node:path';
import type { FileVersion } from '../../../../shared/snapshots';
import { parseLeniently } from '../../../base/jsonc';
import type { Store } from '../../../snapshots';

type Fields = Record<string, unknown>;

const asFields = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export const withUnixLines = (text: string) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

export const isManifest = (path: string) => posix.basename(path) === 'package.json';

/** With Unix line ends. A missing or binary file is empty. */
export async function textOf(store: Store, version: FileVersion | null): Promise<string> {
  const content = version && (await store.file(version.blob));
  return content?.kind === 'text' ? withUnixLines(content.text) : '';
}

/** As much of a `package.json` as can be read. */
export function fieldsOf(manifest: string): Fields {
  try {
    return asFields(parseLeniently(manifest, 'package.json'));
  } catch {
    return {};
  }
}

export function scriptsOf(manifest: string): Map<string, string> {
  const scripts = Object.entries(asFields(fieldsOf(manifest).scripts));
  return new Map(scripts.filter((script): script is [string, string] => typeof script[1] === 'string'));
}

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** A Makefile's targets, in order. */
export function targetsOf(makefile: string): Map<string, { needs: string[]; recipe: string }> {
  const targets = new Map<string, { needs: string[]; recipe: string }>();
  const rules = makefile.replaceAll('\\\n', ' ').matchAll(/^(\w[^:=#\n]*)::?(?![:=])([^\n]*)((?:\n(?:[\t#].*|$))*)/gm);
  for (const [, names = '', rest = '', lines = ''] of rules) {
    const [needs = '', ...inline] = rest.replace(/#.*/, '').split(';');
    for (const name of names.trim().split(/\s+/)) {
      const earlier = targets.get(name) ?? { needs: [], recipe: '' };
      const recipe = [earlier.recipe, ...inline, lines.replace(/^\t[@+-]*/gm, '')].join('\n');
      targets.set(name, { needs: [...earlier.needs, ...needs.split(/\s+/).filter(Boolean)], recipe });
    }
  }
  return targets;
}
