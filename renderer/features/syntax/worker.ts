import { createHighlighterCore } from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { bundledLanguages } from 'shiki/langs';
import dark from 'shiki/themes/github-dark-default.mjs';
import light from 'shiki/themes/github-light-default.mjs';
import type { Theme } from '../../../shared/theme';

export interface Job {
  path: string;
  theme: Theme;
  text: string;
}

export interface Token {
  length: number;
  colour: string | undefined;
}

/** Where a file's name or extension is not already a name of its language. */
const LANGUAGES = new Map(
  Object.entries({
    h: 'c',
    cc: 'cpp',
    cxx: 'cpp',
    hh: 'cpp',
    hpp: 'cpp',
    htm: 'html',
    svg: 'xml',
    pyi: 'python',
    ex: 'elixir',
    exs: 'elixir',
    ml: 'ocaml',
    pl: 'perl',
    m: 'objective-c',
    gradle: 'groovy',
    patch: 'diff',
    env: 'dotenv',
    gemfile: 'ruby',
  }),
);

// The content security policy allows no WebAssembly.
const highlighter = createHighlighterCore({
  themes: [dark, light],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

async function tokenize({ path, theme, text }: Job): Promise<Token[][]> {
  const ending = path.split(/[./]/).at(-1)!.toLowerCase();
  const lang = LANGUAGES.get(ending) ?? ending;
  if (!Object.hasOwn(bundledLanguages, lang)) return [];
  const shiki = await highlighter;
  await shiki.loadLanguage(bundledLanguages[lang as keyof typeof bundledLanguages]);
  // A grammar's first lines are slow while its patterns compile, and a time limit would leave them plain.
  const options = { lang, theme: `github-${theme}-default`, tokenizeMaxLineLength: 1000, tokenizeTimeLimit: 5000 };
  return shiki
    .codeToTokensBase(text, options)
    .map((line) => line.map(({ content, color }) => ({ length: content.length, colour: color })));
}

addEventListener('message', ({ data: job }: MessageEvent<Job>) => {
  // Text without colours is still readable.
  void tokenize(job)
    .catch(() => [])
    .then((lines) => postMessage(lines));
});
