import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Plugin } from 'vite';

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

/**
 * Bundled libraries ship without their packages, so their licences go beside the bundle.
 * Vite's own `build.license` misses workers, and what a style sheet imports.
 */
export function licenses(styleSheetImports: string[]): { collect: () => Plugin; write: Plugin } {
  const folders = new Set<string>();
  const collect = (): Plugin => ({
    name: 'collect-licenses',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const folder = PACKAGE_FOLDER.exec(id.replaceAll('\\', '/'))?.[0];
        if (folder && existsSync(path.join(folder, 'package.json'))) folders.add(folder);
      }
    },
  });
  const write: Plugin = {
    ...collect(),
    name: 'write-licenses',
    generateBundle() {
      const all = [...folders, ...(this.environment.name === 'client' ? styleSheetImports : [])];
      folders.clear();
      if (all.length === 0) return;
      const source = ['# Bundled libraries', ...all.map(notice).sort()].join('\n\n');
      this.emitFile({ type: 'asset', fileName: 'LICENSES.md', source });
    },
  };
  return { collect, write };
}

function notice(folder: string) {
  const read = (name: string) => readFileSync(path.join(folder, name), 'utf8').trim();
  const { name, version, license, repository } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const source = `Its package has no licence file. See its repository, ${repository?.url ?? repository}.`;
  return [`## ${name} ${version} (${license})`, ...(texts.length > 0 ? texts.map(read) : [source])].join('\n\n');
}
