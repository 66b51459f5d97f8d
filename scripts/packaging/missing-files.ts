import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { IMAGES } from '../../shared/desktop';

const ENTRIES = ['dist/node/main.js', 'dist/node/cli.js', 'dist/preload/preload.cjs', 'dist/renderer/index.html'];
/** These are found by a path that is worked out at run time. */
const FOR_THE_MODEL = ['memory-worker.js', 'ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];
const LICENCES = ['LICENSE', 'dist/node/LICENSES.md', 'dist/renderer/LICENSES.md'];

/** The forms in which the bundler writes the loading of a module. */
const LOADS =
  /(?:^(?:import|export) (?:[^"\n]* from )?|\bimport\(|\brequire(?:\$\d+)?\(|import\.meta\.url\)\()"([^"]+)"/gm;
/** Bundled libraries name types as `import("./type.js")` in theirs. */
const DOC_COMMENT_LINE = /^[\t ]*\* .*$/gm;
const PAGE_LOADS =
  /(?:src=|href=|url\(|import\(|from|new URL\()["'`]?((?:\.?\/|\/assets\/)[\w./-]+\.(?:js|css|woff2|svg|png|wasm))\b/g;

/** What the built code in a packaged app's folder would load on the given system, and not find. */
export function missingFiles(app: string, platform: string, arch: string): string[] {
  const missing = new Set<string>();
  const need = (file: string) => existsSync(path.join(app, file)) || void missing.add(file);
  const read = (file: string) => readFileSync(path.join(app, file), 'utf8');
  const filesIn = (folder: string, kind: RegExp) =>
    (need(folder) ? readdirSync(path.join(app, folder)) : [])
      .filter((name) => kind.test(name))
      .map((name) => `${folder}/${name}`);

  const seen = new Set<string>();
  function needPackage(name: string, from: string) {
    // Unlike Node's own search, this one stops at the app, which may lie inside a checkout.
    const manifest = (folder: string) => path.posix.join(folder, 'node_modules', name, 'package.json');
    while (from !== '.' && !existsSync(path.join(app, manifest(from)))) from = path.posix.dirname(from);
    const file = manifest(from);
    if (seen.has(file) || !need(file)) return;
    seen.add(file);
    for (const next of Object.keys(JSON.parse(read(file)).dependencies ?? {}))
      needPackage(next, path.posix.dirname(file));
  }

  [
    ...ENTRIES,
    ...FOR_THE_MODEL.map((name) => `dist/node/${name}`),
    ...LICENCES,
    ...IMAGES.map((name) => `resources/${name}.png`),
    ...natives(platform, arch),
  ].forEach(need);
  for (const file of [...filesIn('dist/node', /\.js$/), ...filesIn('dist/preload', /\.cjs$/)]) {
    for (const [, name = ''] of read(file).replace(DOC_COMMENT_LINE, '').matchAll(LOADS)) {
      if (name.startsWith('.')) need(path.posix.join(path.posix.dirname(file), name));
      else if (!isBuiltin(name) && name !== 'electron') needPackage(/^(@[^/]+\/)?[^/]+/.exec(name)![0], '.');
    }
  }
  for (const file of [...filesIn('dist/renderer', /\.html$/), ...filesIn('dist/renderer/assets', /\.(js|css)$/)]) {
    for (const [, url = ''] of read(file).matchAll(PAGE_LOADS)) {
      need(path.posix.join(url.startsWith('/') ? 'dist/renderer' : path.posix.dirname(file), url));
    }
  }
  return [...missing];
}

/** The native modules compute these names as they load. */
function natives(platform: string, arch: string) {
  const pty = {
    darwin: ['pty.node', 'spawn-helper'],
    win32: ['conpty.node', 'conpty_console_list.node', 'conpty/conpty.dll', 'conpty/OpenConsole.exe'],
  }[platform] ?? ['pty.node'];
  const abi = { linux: '-gnu', win32: '-msvc' }[platform] ?? '';
  const target = `${platform}-${arch}${abi}`;
  return [
    ...pty.map((file) => `node_modules/node-pty/prebuilds/${platform}-${arch}/${file}`),
    `node_modules/@libsql/${target}/index.node`,
    'node_modules/koffi/index.cjs',
    `node_modules/@koromix/koffi-${platform}-${arch}/${platform}_${arch}/koffi.node`,
  ];
}
