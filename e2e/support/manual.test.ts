import { Command } from 'commander';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { addClientCommands } from '../../electron/cli/client-commands';
import { addMemoryCommands } from '../../electron/cli/commands/memory';
import { settingsFile } from '../../shared/settings';

const ROOT = path.join(import.meta.dirname, '../..');
const read = (file) => readFileSync(path.resolve(ROOT, file), 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(path.join(ROOT, folder), { recursive: folder !== 'docs' })
    .filter((name) => ending.test(name))
    .map((name) => `${folder}/${name.replaceAll(path.sep, '/')}`);
const PAGES = filesIn('docs', /\.md$/);
const INTERNALS = filesIn('docs/internals', /\.md$/);
const MANUAL = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...PAGES, ...INTERNALS];
const SOURCE_PATH = /^(electron|renderer|shared|e2e|bench|scripts)\/[\w./-]*$/;

const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const prose = (file) => read(file).replace(/```[^]*?```/g, '');
const links = (file) => matches(prose(file), /\]\(([^)]+)\)/g).filter((link) => !/^https?:/.test(link));
const targets = (file) => links(file).map((link) => path.posix.join(path.posix.dirname(file), link));
const code = (file) => matches(prose(file), /`([^`]+)`/g);
const anchors = (file) =>
  matches(prose(file), /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(MANUAL)('every link and source path in %s leads somewhere', (page) => {
  const broken = links(page).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = path.resolve(ROOT, file ? path.join(path.dirname(page), file) : page);
    return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
  });
  const paths = code(page).filter((text) => SOURCE_PATH.test(text));
  expect([...broken, ...paths.filter((file) => !existsSync(path.join(ROOT, file)))]).toEqual([]);
});

test('every page is listed, and every picture is shown', () => {
  expect(targets('README.md')).toEqual(expect.arrayContaining(PAGES));
  expect([...targets('README.md'), ...targets('docs/internals/README.md')]).toEqual(expect.arrayContaining(INTERNALS));
  expect(MANUAL.flatMap(targets)).toEqual(expect.arrayContaining(filesIn('docs/images', /\.png$/)));
});

test('no page for users names a source file', () => {
  const named = PAGES.flatMap((page) => [...code(page), ...targets(page)]);
  expect(named.filter((text) => SOURCE_PATH.test(text))).toEqual([]);
});

test('the troubleshooting page quotes messages that the product has', () => {
  const source = ['electron', 'renderer', 'shared']
    .flatMap((folder) => filesIn(folder, /(?<!\.test)\.tsx?$/))
    .map(read)
    .join('\n');
  const quotes = matches(prose('docs/troubleshooting.md'), /“([^”]+)”/g).flatMap((quote) => quote.split(' … '));
  expect(quotes.length).toBeGreaterThan(20);
  expect(quotes.filter((quote) => !source.includes(quote))).toEqual([]);
});

test('the command line page names every command and flag', () => {
  const program = new Command();
  addClientCommands(program, {});
  addMemoryCommands(program, {});
  const quoted = code('docs/cli.md');
  const undocumented = (command, name) => [
    ...(name && !quoted.some((text) => `${text} `.startsWith(`${name} `)) ? [name] : []),
    ...command.options
      .filter(({ hidden, long, short }) => {
        const words = quoted.flatMap((text) => text.split(/[^\w-]/));
        return !hidden && !words.includes(long) && !words.includes(short);
      })
      .map(({ long }) => `${name} ${long}`),
    ...command.commands.flatMap((child) => undocumented(child, `${name} ${child.name()}`.trim())),
  ];
  expect(program.commands.length).toBeGreaterThan(30);
  expect(undocumented(program, '')).toEqual([]);
});

test('the configuration page names every setting', () => {
  const keys = ({ properties, additionalProperties }, prefix) => {
    const named = properties ?? (additionalProperties?.properties && { ID: additionalProperties });
    return named ? Object.entries(named).flatMap(([key, value]) => keys(value, [...prefix, key])) : [prefix.join('.')];
  };
  const settings = keys(z.toJSONSchema(settingsFile, { io: 'input' }), []);
  expect(settings).toContain('agents.ID.env');
  expect(settings.filter((key) => !code('docs/configuration.md').includes(key))).toEqual([]);
});
