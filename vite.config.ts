import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import { licenses } from './scripts/packaging/licenses.ts';

const at = (file: string) => path.join(import.meta.dirname, file);

/** An `import` of a built-in module loads all that it offers lazily, such as web crypto, and every command would wait. */
const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  renderChunk: (code) =>
    code.replace(/^import ([^*"\n]+) from ("node:[\w/]+");$/gm, (_, names: string, from: string) => {
      const bindings = names.replaceAll(' as ', ': ').match(/\{.*\}|[\w$]+/g) ?? [];
      return bindings.map((binding) => `const ${binding} = process.getBuiltinModule(${from});`).join('\n');
    }),
};

/** `npm link` marks the command as executable only once, and each build writes it anew. */
const executableCommand: Plugin = {
  name: 'executable-command',
  writeBundle: () => chmodSync(at('dist/node/cli.js'), 0o755),
};

/** ONNX Runtime loads these from beside its own code. The rest of its package, ten times their size, is for browsers. */
const modelRuntime: Plugin = {
  name: 'model-runtime',
  generateBundle() {
    for (const fileName of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'])
      this.emitFile({
        type: 'asset',
        fileName,
        source: readFileSync(at(`node_modules/onnxruntime-web/dist/${fileName}`)),
      });
  },
};

/** What every command loads first, kept in one file. */
const STARTUP =
  /[\\/](commander|env-paths|is-safe-filename|package\.json$|electron[\\/](base[\\/](refusal|paths|data-folder)|cli[\\/]common[\\/](arguments|output)|features[\\/]memory[\\/](chart|checkout|note))\.ts$)/;

const noZodInThePage: Plugin = {
  name: 'no-zod-in-the-page',
  enforce: 'pre',
  applyToEnvironment: ({ name }) => name === 'client',
  resolveId: (source) => (source === 'zod' ? at('renderer/lib/zod-stub.ts') : null),
};

const STYLE_SHEET_IMPORTS = ['tailwindcss', '@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'];
const notices = licenses(STYLE_SHEET_IMPORTS.map((name) => at(`node_modules/${name}`)));

export default defineConfig({
  root: at('renderer'),
  plugins: [react(), tailwind(), noZodInThePage, notices.write],
  // As a classic script, the highlighter's worker would hold every grammar.
  worker: { format: 'es', plugins: () => [notices.collect()] },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: at('dist/renderer'),
        emptyOutDir: true,
        // Inlined assets would need data: sources in the content security policy.
        assetsInlineLimit: 0,
        modulePreload: { polyfill: false },
        rolldownOptions: {
          output: {
            codeSplitting: {
              groups: [
                { name: 'react', test: /node_modules[\\/](react|react-dom|scheduler)[\\/]/ },
                // Otherwise each module that two lazy chunks share is one more request before the first paint.
                { name: 'main', tags: ['$initial'] },
                { name: 'webgl', test: /addon-webgl/ },
              ],
            },
          },
        },
      },
    },
    node: {
      consumer: 'server',
      // One file loads much faster than a package's hundreds, and every command pays for these.
      resolve: {
        noExternal: [
          'commander',
          'diff',
          'env-paths',
          'fzstd',
          'get-east-asian-width',
          'modern-tar',
          'pend',
          'unbzip2-stream',
          'xz-decompress',
          'yauzl',
          'string-width',
          'strip-ansi',
          'ansi-regex',
          'is-safe-filename',
          'stemmer',
          'zod',
          'yaml',
          'undici',
          'long',
          /protobufjs/,
          /^onnxruntime-/,
          '@huggingface/tokenizers',
          /^@lezer\//,
          /^@orpc\//,
        ],
      },
      build: {
        outDir: at('dist/node'),
        emptyOutDir: true,
        target: 'node20',
        rolldownOptions: {
          input: {
            cli: at('electron/cli/main.ts'),
            main: at('electron/main.ts'),
            'memory-worker': at('electron/features/memory/worker.ts'),
          },
          // So that importing from a folder's index loads only the module that is used. ONNX Runtime registers itself.
          treeshake: { moduleSideEffects: (id) => /[\\/]onnxruntime-/.test(id) },
          plugins: [lazyBuiltins, executableCommand, modelRuntime],
          output: {
            chunkFileNames: '[name]-[hash].js',
            codeSplitting: { groups: [{ name: 'startup', test: STARTUP }] },
          },
        },
      },
    },
    // A sandboxed preload must be one CommonJS file.
    preload: {
      consumer: 'server',
      build: {
        outDir: at('dist/preload'),
        emptyOutDir: true,
        rolldownOptions: { input: at('electron/preload.ts'), output: { format: 'cjs', entryFileNames: 'preload.cjs' } },
      },
    },
  },
});
