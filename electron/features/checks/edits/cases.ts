const TEST_NAME = /([._-](test|spec|cy)s?\.\w+|(^|\/)(test_[^/]*|tests?\.\w+)|(Tests?|Spec|IT)\.\w+)$/;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e)\//i;

/** Ends the process with success, so that no failure is reported. */
const EXIT =
  /^(?![ \t]*(?:\/\/|#)).*?(?:\b(?:process|Deno|sys|os|System|Environment)(?:\.|::)(?:_?exit|Exit|reallyExit)\(\s*0?\s*\)|\bprocess\.exitCode\s*=\s*0|\bpytest\.exit\(|(?<![\w.:])(?:exit!?|quit)(?:\(\s*0?\s*\)| 0\b))/gm;

interface Language {
  files: RegExp;
  /** The pattern's last group that matched is the name of a case. */
  start: RegExp;
  skip: RegExp;
  only?: RegExp;
}

const LANGUAGES: Language[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    start:
      /^[ \t]*(?:await |void )?(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.(?!describe|step|use|before|after)\w+)*(?:(?<=\.\w+)\([^]{0,500}?\)(?:\.(?!describe|step|use|before|after)\w+)*)??\(\s*(['"`])((?:\\.|(?!\1)[^\\\n])+)\1(?=\s*,)/gm,
    skip: /^[ \t]*(?:x(?:it|test|describe)\(|(?:it|test|describe|suite|context|this|t|ctx)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fixme|fails|failing)\b|(?:await |void )?(?:t\.)?(?:it|test|describe|suite)\(\s*(?:(['"`])(?:\\.|(?!\1)[^\\\n])*\1\s*,\s*|[\w.]+\s*,\s*)?\{[^{}]{0,300}?\b(?:skip|todo)['"]?\s*(?::(?!\s*false)|[,}])).*/gm,
    only: /^[ \t]*(?:f(?:it|describe)\(|(?:it|test|describe|suite|context)(?:\.\w+)*\.only\b)/gm,
  },
  {
    files: /\.py$/,
    start: /^[ \t]*(?:async )?def (test\w*)/gm,
    skip: /^[ \t]*(?:@(?:\w+\.)*(?:skip|xfail|expectedFailure)|pytestmark\b.*(?:skip|xfail)|pytest\.(?:skip|xfail)\(|self\.skipTest\().*/gm,
  },
  { files: /_test\.go$/, start: /^func ((?:Test|Fuzz|Example)\w*)/gm, skip: /^[ \t]*\w+\.Skip(?:f|Now)?\(.*/gm },
  { files: /\.rs$/, start: /^[ \t]*#\[(?:\w+::)?(?:rs)?test\b[^]{0,300}?\bfn (\w+)/gm, skip: /^[ \t]*#\[ignore\b.*/gm },
  {
    files: /\.(java|kt|cs)$/,
    start:
      /^[ \t]*(?:@(?:Parameterized)?Test|\[(?:Fact|Theory|Test|TestMethod))\b[^]{0,300}?\b(?:void|fun|Task) (`.+`|\w+)/gm,
    skip: /^[ \t]*(?:@(?:Disabled|Ignore)|\[Ignore\b|\[(?:Fact|Theory)\(.*Skip).*/gm,
  },
  {
    files: /\.rb$/,
    start: /^[ \t]*(?:[xf]?(?:it|test|specify|scenario)[ (](['"])(.+?)\1|def (test_\w+))/gm,
    skip: /^[ \t]*(?:x(?:it|describe|context|specify)|skip|pending)\b.*/gm,
    only: /^[ \t]*f(?:it|describe|context)\b/gm,
  },
  {
    files: /\.(php|swift)$/,
    start: /^[ \t]*(?:public )?func(?:tion)? (test\w+)/gm,
    skip: /^[ \t]*(?:\$this->markTestSkipped|throw XCTSkip).*/gm,
  },
];

export interface Case {
  name: string;
  /** The case's words alone, to know it again under another name. */
  body: string;
}

export interface Suite {
  cases: Case[];
  /** Each names its case, or has none if it skips a group or the file. */
  skips: (string | null)[];
  focused: number;
  exits: number;
}

export const isNamedAsTest = (path: string) =>
  TEST_NAME.test(path) && /\.([cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|exs|c|cc|cpp|dart|sh)$/.test(path);

/** Rust keeps tests beside the code. */
export const mayHoldTests = (path: string) =>
  isNamedAsTest(path) ||
  path.endsWith('.rs') ||
  (TEST_FOLDER.test(path) && LANGUAGES.some(({ files }) => files.test(path)));

export function readSuite(path: string, source: string): Suite {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  const exits = isNamedAsTest(path) || TEST_FOLDER.test(path) ? [...source.matchAll(EXIT)].length : 0;
  if (!language || !mayHoldTests(path)) return { cases: [], skips: [], focused: 0, exits };
  const text = source.replace(/^[ \t]*\/\*[^]*?(\*\/|$(?![^]))/gm, '');
  const starts = [...text.matchAll(language.start)].map((match) => ({
    name: match.findLast(Boolean)!,
    from: match.index,
    to: match.index + match[0].length,
  }));
  const caseOf = ({ 0: line, index }: RegExpExecArray) => {
    if (/^\s*(x?(describe|suite|context)|test\.describe|pytest)\b/.test(line) && !/^\s+pytest\./.test(line))
      return null;
    const isAnnotation = /^\s*[@#[]/.test(line);
    return (
      (isAnnotation ? starts.find(({ to }) => to > index) : starts.findLast(({ from }) => from <= index))?.name ?? null
    );
  };
  return {
    cases: starts.map(({ name, to }, index) => ({
      name,
      body: text.slice(to, starts[index + 1]?.from).replace(/\W+/g, ''),
    })),
    skips: [...text.matchAll(language.skip)].map(caseOf),
    focused: language.only ? [...text.matchAll(language.only)].length : 0,
    exits,
  };
}
