import { expect, test } from 'vitest';
import { start } from '../testing/start';

const lines = (text) => `${text.replaceAll('|', '\n')}\n`;

/** Makes a turn of each version of all files after the first. A `|` ends a line. */
async function play(cases, toText = lines) {
  const at = (index) =>
    Object.fromEntries(cases.map(([name, versions]) => [name, toText(versions[index] ?? versions.at(-1))]));
  const p = await start(at(0));
  const turn = await p.turn(at(1));
  for (let index = 2; cases.some(([, versions]) => index < versions.length); index++) await p.turn(at(index));
  return { p, turn, read: () => Object.fromEntries(cases.map(([name]) => [name, p.read(name)])) };
}

const wanted = (cases, column, toText = lines) => Object.fromEntries(cases.map((one) => [one[0], toText(one[column])]));

// prettier-ignore
const CLEAN = [
  ['appended.md', ['# Log', '# Log|- one', '# Log|- one|- two', '# Log|- one|- two|- three'], '# Log|- two|- three'],
  ['prepended.md', ['# Log|- old', '# Log|- one|- old', '# Log|- two|- one|- old'], '# Log|- two|- old'],
  ['between.md', ['- a|- z', '- a|- b|- d|- z', '- a|- b|- c|- d|- z'], '- a|- c|- z'],
  ['next-section.md', ['# Log', '# Log||## A|a', '# Log||## A|a||## B|b'], '# Log||## B|b'],
  ['spaced.md', ['## 2||## 1', '## 2||- one||## 1', '## 2||- one|- two||## 1'], '## 2||- two||## 1'],
  ['imports.ts', ["import a from 'a';|a();", "import a from 'a';|import b from 'b';|a();", "import a from 'a';|import b from 'b';|import c from 'c';|a();"], "import a from 'a';|import c from 'c';|a();"],
  ['import-back.py', ['import a|import b|x = 1', 'import a|x = 1', 'import a|import c|x = 1'], 'import a|import b|import c|x = 1'],
  ['names.ts', ["import { a } from 'x';", "import { a, b } from 'x';", "import { a, b, c } from 'x';"], "import { a, c } from 'x';"],
  ['names-before.ts', ["import { a } from 'x';", "import { a, c } from 'x';", "import { a, b, c } from 'x';"], "import { a, b } from 'x';"],
  ['names-first.ts', ["import { c } from 'x';", "import { a, c, z } from 'x';", "import { a, b, c, z } from 'x';"], "import { b, c } from 'x';"],
  ['words.js', ['f({ tries: 3, wait: 10 });', 'f({ tries: 5, wait: 10 });', 'f({ tries: 5, wait: 60 });'], 'f({ tries: 3, wait: 60 });'],
  ['last-entry.json', ['{|  "a": 1|}', '{|  "a": 1,|  "b": 2|}', '{|  "a": 1,|  "b": 2,|  "c": 3|}'], '{|  "a": 1,|  "c": 3|}'],
  ['last-value.json', ['{|  "a": 1|}', '{|  "a": 2|}', '{|  "a": 2,|  "b": 3|}'], '{|  "a": 1,|  "b": 3|}'],
  ['became-last.json', ['{|  "a": 1,|  "z": 9|}', '{|  "a": 1,|  "b": 2,|  "z": 9|}', '{|  "a": 1,|  "b": 2|}'], '{|  "a": 1|}'],
  ['last-back.json', ['{|  "a": 1,|  "b": 2|}', '{|  "a": 1|}', '{|  "a": 1,|  "c": 3|}'], '{|  "a": 1,|  "b": 2,|  "c": 3|}'],
  ['first-entry.json', ['[|  1|]', '[|  1,|  2|]', '[|  1,|  3,|  2|]'], '[|  1,|  3|]'],
  ['objects.json', ['[|  {|    "a": 1|  }|]', '[|  {|    "a": 1|  },|  {|    "b": 2|  }|]', '[|  {|    "a": 1|  },|  {|    "b": 2|  },|  {|    "c": 3|  }|]'], '[|  {|    "a": 1|  },|  {|    "c": 3|  }|]'],
  ['functions.js', ['function a() {|  x();|}', 'function a() {|  x();|}||function b() {|  x();|}', 'function a() {|  x();|}||function b() {|  x();|}||function c() {|  x();|}'], 'function a() {|  x();|}||function c() {|  x();|}'],
  ['functions.py', ['def a():|    pass', 'def a():|    pass||def b():|    pass', 'def a():|    pass||def b():|    pass||@slow|def c():|    pass'], 'def a():|    pass||@slow|def c():|    pass'],
  ['after-block.py', ['def f():|    a()', 'def f():|    a()|    if x:|        b()', 'def f():|    a()|    if x:|        b()|    c()'], 'def f():|    a()|    c()'],
  ['signature.js', ['function f(a) {|  x();|}', 'function f(a, b) {|  x();|}', 'function f(a, b) {|  y();|  x();|}'], 'function f(a) {|  y();|  x();|}'],
  ['commented.py', ["x = [|  'a'  # first|]", "x = [|  'a',  # first|  'b'|]", "x = [|  'a',  # first|  'b',|  'c'|]"], "x = [|  'a',  # first|  'c'|]"],
  ['closed.py', ['x = [1]', 'x = [1,|     2]', 'x = [1,|     2,|     3]'], 'x = [1,|     3]'],
  ['enum.java', ['enum A {|  RED;|}', 'enum A {|  RED,|  GREEN;|}', 'enum A {|  RED,|  GREEN,|  BLUE;|}'], 'enum A {|  RED,|  BLUE;|}'],
  ['Dockerfile', ['RUN add \\|  curl', 'RUN add \\|  curl \\|  git', 'RUN add \\|  curl \\|  git \\|  vim'], 'RUN add \\|  curl \\|  vim'],
  ['deps.xml', ['<d>|</d>', '<d>|  <e>|    a|  </e>|</d>', '<d>|  <e>|    a|  </e>|  <e>|    b|  </e>|</d>'], '<d>|  <e>|    b|  </e>|</d>'],
  ['in-a-path.py', ['import os', 'import os|import json', 'import os|import json|from flask.json import jsonify'], 'import os|from flask.json import jsonify'],
  ['noqa.py', ['x = 1', 'x = 2', 'x = 2  # noqa'], 'x = 1  # noqa'],
  ['sentences.md', ['一です。赤です。', '二です。赤です。', '二です。青です。'], '一です。青です。'],
  ['renamed-variable.js', ['const x = 1;', 'const count = 1;', 'const count = 2;'], 'const x = 2;'],
  ['other-key.py', ['wait(seconds=5, tries=1)', 'wait(ms=5, tries=1)', 'wait(ms=5, tries=2)'], 'wait(seconds=5, tries=2)'],
  ['other-clause.js', ['if (a && b > 1) c(1);', 'if (!a && b > 1) c(1);', 'if (!a && b > 2) c(1);'], 'if (a && b > 2) c(1);'],
  ['keyword-arguments.py', ['f(a)', 'f(a, b)', 'f(a, b, c=1)'], 'f(a, c=1)'],
  ['parameters.py', ['def f(a): pass', 'def f(a, b): pass', 'def f(a, b, c): pass'], 'def f(a, c): pass'],
  ['list-in-call.js', ['f([a]);', 'f([a, b]);', 'f([a, b, c]);'], 'f([a, c]);'],
  ['keyword-lines.py', ['f(|    a,|)', 'f(|    a,|    b=1,|)', 'f(|    a,|    b=1,|    c=2,|)'], 'f(|    a,|    c=2,|)'],
  ['both-removed.txt', ['a|z', 'a|debug|note|z', 'a|note|z'], 'a|z'],
];

test('neighbouring edits and edits to different words merge, and the preview marks each', async () => {
  const { p, turn, read } = await play(CLEAN);
  const before = p.disk();
  const outcome = await p.undo(turn);
  expect(outcome.conflicts).toBeUndefined();
  expect(read()).toEqual(wanted(CLEAN, 2));
  expect(new Set(outcome.places.map(({ path, how }) => `${how} ${path}`))).toEqual(
    new Set(CLEAN.map(([name]) => `merged ${String(name)}`)),
  );
  expect((await p.restore({ kind: 'replay', ...turn })).conflicts).toBeUndefined();
  expect(p.disk()).toEqual(before);
});

// The versions, and the result with the later work kept and with what builds on the turn taken out.
// prettier-ignore
const CONFLICTS = [
  ['same-word.js', ['a(1);', 'a(2);', 'a(3);'], 'a(3);', 'a(1);'],
  ['version.json', ['{ "v": "1.2.3" }', '{ "v": "1.2.4" }', '{ "v": "2.2.4" }'], '{ "v": "2.2.4" }', '{ "v": "1.2.3" }'],
  ['wrapped-word.js', ['x = f(a);', 'x = g(f(a));', 'x = g(f(a), 2);'], 'x = g(f(a), 2);', 'x = f(a);'],
  ['block-end.py', ['def f():|    a()', 'def f():|    a()|    if x:|        b()', 'def f():|    a()|    if x:|        b()|        c()'], 'def f():|    a()|    if x:|        b()|        c()', 'def f():|    a()'],
  ['after-blank.py', ['def f():|    a()||z = 1', 'def f():|    a()|def g():|    b()||z = 1', 'def f():|    a()|def g():|    b()||    c()|z = 1'], 'def f():|    a()|def g():|    b()||    c()|z = 1', 'def f():|    a()||z = 1'],
  ['else.py', ['if a:|    b()', 'if a:|    b()|if c:|    d()', 'if a:|    b()|if c:|    d()|else:|    e()'], 'if a:|    b()|if c:|    d()|else:|    e()', 'if a:|    b()'],
  ['decorator.py', ['x = 1|def z(): pass', 'x = 1|def f(): pass|def z(): pass', 'x = 1|@cache|def f(): pass|def z(): pass'], 'x = 1|@cache|def f(): pass|def z(): pass', 'x = 1|def z(): pass'],
  ['comment.js', ['a();|z();', 'a();|b();|z();', 'a();|// About b.|b();|z();'], 'a();|// About b.|b();|z();', 'a();|z();'],
  ['indented.py', ['a()', 'with lock:|    a()', 'with lock:|    a()|    b()'], 'with lock:|    a()|    b()', 'a()'],
  ['nested.yaml', ['a:|  x: 1', 'a:|  x: 1|b:|  y: 2', 'a:|  x: 1|b:|  y: 2|  z: 3'], 'a:|  x: 1|b:|  y: 2|  z: 3', 'a:|  x: 1'],
  ['list.yaml', ['a:|- 1', 'a:|- 1|b:|- 2', 'a:|- 1|b:|- 2|- 3'], 'a:|- 1|b:|- 2|- 3', 'a:|- 1'],
  ['section.toml', ['[a]|x = 1', '[a]|x = 1|[b]|y = 2', '[a]|x = 1|[b]|y = 2|z = 3'], '[a]|x = 1|[b]|z = 3', '[a]|x = 1'],
  ['heading.md', ['## 1|- a', '## 1|- a|## 2|- b', '## 1|- a|## 2|- b|- c'], '## 1|- a|## 2|- c', '## 1|- a'],
  ['paragraph.md', ['Old.', 'Old.||New words', 'Old.||New words|go on.'], 'Old.||New words|go on.', 'Old.'],
  ['fence.md', ['Run:', 'Run:||```|a|```', 'Run:||```|a|b|```'], 'Run:||```|a|b|```', 'Run:'],
  ['name.js', ['a();', 'a();|const n = 1;', 'a();|const n = 1;|use(n);'], 'a();|const n = 1;|use(n);', 'a();'],
  ['order.js', ['a();|stop();|z();', 'a();|z();', 'a();|go();|z();'], 'a();|go();|z();', 'a();|stop();|z();'],
  ['same-key.json', ['{|  "a": 1,|  "z": 9|}', '{|  "z": 9|}', '{|  "a": 2,|  "z": 9|}'], '{|  "a": 2,|  "z": 9|}', '{|  "a": 1,|  "z": 9|}'],
  ['flat.js', ['a();', 'a();|f(function () {|b();|});', 'a();|f(function () {|b();|}, function () {|});'], 'a();|f(function () {|b();|}, function () {|});', 'a();'],
  ['one-of-two.js', ['a();', 'a();||function f() {|  b();|}||function g() {|  c();|}', 'a();||function f() {|  b();|}||function g() {|  c();|  d();|}'], 'a();||function g() {|  c();|  d();|}', 'a();'],
  ...[
    ['twice.py', 'f(a, x=1, y=2)', 'f(a, y=2)', 'f(a, y=2, x=3)'],
    ['unit.py', 'wait(seconds=5)', 'wait(ms=5)', 'wait(ms=5000)'],
    ['unit-later.js', 'const waitSeconds = 5;', 'const waitSeconds = 50;', 'const waitMs = 50;'],
    ['unit.md', 'It takes 5 minutes.', 'It takes 5 seconds.', 'It takes 300 seconds.'],
    ['package.json', '{ "lodash": "^4.1.0" }', '{ "ramda": "^4.1.0" }', '{ "ramda": "^0.30.0" }'],
    ['requirements.txt', 'requests-library==2.0', 'requests-mock==2.0', 'requests-mock==1.1'],
    ['negated.py', 'if ready: go()', 'if not ready: go()', 'if not ready or failed: go()'],
    ['decided.js', 'if (ready) start();', 'if (!ready) start();', 'if (!ready) bail();'],
    ['Unit.java', 'wait(5, TimeUnit.SECONDS);', 'wait(5, TimeUnit.MILLISECONDS);', 'wait(7000, TimeUnit.MILLISECONDS);'],
    ['unit.json', '{ "amount": 5, "unit": "s" }', '{ "amount": 5, "unit": "ms" }', '{ "amount": 7000, "unit": "ms" }'],
    ['turned.js', 'if (size > 10) a();', 'if (size < 10) a();', 'if (size < 2) a();'],
    ['negated.md', 'You may use the key.', 'You may not use the key.', 'You may not use the root key.'],
    ['positional.js', 'open(path);', 'open(path, flags);', 'open(path, flags, mode);'],
    ['positional-lines.js', 'open(|  path,|);', 'open(|  path,|  flags,|);', 'open(|  path,|  flags,|  mode,|);'],
    ['loop-variable.py', 'a()', 'a()|for row in rows:|    b(row)', 'a()|for row in rows:|    b(row)|last(row)'],
    ['declared-twice.js', 'const a = 1;|b();|c();', 'b();|c();', 'b();|c();|const a = 2;'],
    ['key-twice.json', '{|  "a": 1,|  "b": 2,|  "c": 3|}', '{|  "b": 2,|  "c": 3|}', '{|  "b": 2,|  "a": 4,|  "c": 3|}'],
    ['await.py', 'def f():|    a()', 'async def f():|    a()', 'async def f():|    await g()|    a()'],
    ['renamed.js', 'xs.map((x) => x.id);', 'xs.map((y) => y.id);', 'xs.map((y) => y.id + y.n);'],
    ['parameter.py', 'def f(a):|    return a', 'def f(a, b):|    return a', 'def f(a, b):|    return a + b'],
    ['let.js', 'const a = 1;', 'let a = 1;', 'let a = 1;|a = 2;'],
    ['commented-out.py', 'drop(users)', '# drop(users)', '# drop(users, orders)'],
    ['split.py', 'def f():|    return load(a)', 'def f():|    r = load(a)|    return r', 'def f():|    r = load(a)|    check()|    return r'],
    ['block-comment.js', 'a();', 'a();|/*|old();|*/', 'a();|/*|old();|older();|*/'],
    ['document.sh', 'a', 'a|cat <<EOF|hello|EOF', 'a|cat <<EOF|hello|reboot|EOF'],
    ['ifdef.c', 'int a;', 'int a;|#ifdef WIN|int b;|#endif', 'int a;|#ifdef WIN|int b;|int c;|#endif'],
    ['no-grammar.rb', 'foo(a)', 'foo(a,|bb) + 1', 'foo(a,|bb,|cc) + 1'],
    ['moved.py', 'def a():|    x()|def b():|    y()|    z()|    w()', 'def a():|    x()|    debug()|def b():|    y()|    z()|    w()', 'def b():|    y()|    z()|    w()|def a():|    x()|    debug()'],
  ].map(([name, ...versions]) => [name, versions, versions[2], versions[0]]),
  ['long-later.md', ['- old', '- old|- a typo here|- two', '- old|- a fix here|- two|- three|- four'], '- old|- a fix here|- three|- four', '- old|- three|- four'],
];

test('later work that builds on the turn is a conflict, and each way out gives a whole file', async () => {
  const { p, turn, read } = await play(CONFLICTS);
  const { files, conflicts } = await p.undo(turn);
  expect(new Set(files)).toEqual(new Set(CONFLICTS.map(([name]) => name)));
  expect(new Set(conflicts.map(({ by }) => JSON.stringify(by)))).toEqual(new Set(['[{"kind":"turn","n":2}]']));
  const taken = await p.undo(turn, { side: 'restored' });
  expect([read(), taken.brokenSyntax]).toEqual([wanted(CONFLICTS, 3), []]);
  expect(taken.places.find(({ path }) => path === 'long-later.md')).toMatchObject({
    how: 'taken-out',
    laterLinesLost: 1,
  });
  await p.oops();
  await p.undo(turn, { side: 'current' });
  expect(read()).toEqual(wanted(CONFLICTS, 2));
});

test('bytes, line endings and a byte order mark stay exact', async () => {
  // prettier-ignore
  const cases = [
    ['crlf', ['a\r\n', 'a\r\nb\r\n', 'a\r\nb\r\nc\r\n'], 'a\r\nc\r\n'],
    ['mixed', ['a\r\nz\n', 'a\r\nb\nz\n', 'a\r\nb\nc\r\nz\n'], 'a\r\nc\r\nz\n'],
    ['open-end', ['a', 'a\nb', 'a\nb\nc'], 'a\nc'],
    ['open-end-above', ['a', 'a\nb', 'a\nc\nb'], 'a\nc'],
    ['converted', ['one\ntwo\nthree\n', 'one\nthree\n', 'one\r\nthree\r\n'], 'one\r\ntwo\r\nthree\r\n'],
    ['bom', ['\xef\xbb\xbfold line\n', '\xef\xbb\xbfb\nold line\n', '\xef\xbb\xbfb\nc\nold line\n'], '\xef\xbb\xbfc\nold line\n'],
    ['latin1', ['caf\xe9 1 x 1\n', 'caf\xe9 2 x 1\n', 'caf\xe9 2 x \xff\n'], 'caf\xe9 1 x \xff\n'],
  ];
  const { p, turn } = await play(cases, (text) => Buffer.from(text, 'latin1'));
  expect((await p.undo(turn)).conflicts).toBeUndefined();
  expect(Object.fromEntries(Object.entries(p.disk()).map(([name, text]) => [name, text.slice(4)]))).toEqual(
    wanted(cases, 2, String),
  );
});

test('a conflict takes text from elsewhere in the file’s own endings, and a whole file as it is written', async () => {
  const p = await start({ 'a.js': 'x(1);\r\nz();\r\n' });
  const turn = await p.turn({ 'a.js': 'x(2);\r\nz();\r\n' });
  await p.turn({ 'a.js': 'x(3);\r\nz();\r\n' });
  const { conflicts, texts } = await p.undo(turn, { withTexts: true });
  const [current, restored] = [[{ text: 'x(3);\r\n', by: { kind: 'turn', n: 2 } }], [{ text: 'x(1);\r\n', by: null }]];
  expect(texts[0].parts).toEqual([
    { conflict: conflicts[0].id, current, restored },
    { text: 'z();\r\n', by: null },
  ]);
  await p.undo(turn, { resolutions: { [conflicts[0].id]: { text: 'é(4);\ny();' } } });
  expect(p.read('a.js')).toBe('é(4);\r\ny();\r\nz();\r\n');
  await p.oops();
  const written = await p.undo(turn, { resolutions: { [texts[0].id]: { text: 'x(;\n' } } });
  expect([p.read('a.js'), written.brokenSyntax, written.places]).toMatchObject([
    'x(;\n',
    ['a.js'],
    [{ how: 'written', laterLinesLost: 1 }],
  ]);
});

test('a file is followed through a rename and a rewrite, in which git loses it', async () => {
  const body = (word) => Array.from({ length: 9 }, (_, index) => `${word} ${word} ${index}\n`).join('');
  const p = await start({ old: `limit = 1\n\n${body('first')}` });
  const turn = await p.turn({ old: `limit = 2\n\n${body('first')}` });
  await p.turn(() => p.move('old', 'new'));
  await p.turn({ new: `limit = 2\n\n${body('quite different')}` });
  await p.undo(turn);
  expect([p.read('old'), p.read('new')]).toEqual([undefined, `limit = 1\n\n${body('quite different')}`]);
});

test('a list outlives the turn that began it, and a long file in which two turns edit every line merges', async () => {
  const table = (name, value) =>
    Array.from({ length: 3000 }, (_, n) => `const a${n} = ${name}(${n}, ${value});\n`).join('');
  const p = await start({ 'a.js': table('f', 1) });
  const turn = await p.turn({ '.gitignore': 'dist\n', 'a.js': table('g', 1) });
  await p.turn({ '.gitignore': 'dist\ncoverage\n', 'a.js': table('g', 'true') });
  await p.undo(turn);
  expect([p.read('.gitignore'), p.read('a.js')]).toEqual(['coverage\n', table('f', 'true')]);
});

test('putting a turn back leaves out the lines that later work has carried on', async () => {
  const p = await start({ f: lines('1|2|3|4|5') });
  const turn = await p.turn({ f: lines('one|2|3|4|five') });
  await p.turn({ f: lines('one|2|3|4|mine') });
  await p.undo({ ...turn, file: 'f', hunk: { oldStart: 0, oldLines: 1, newStart: 0, newLines: 1 } });
  await p.turn({ f: lines('1|2|three|4|mine') });
  await p.restore({ kind: 'replay', ...turn });
  expect(p.read('f')).toBe(lines('one|2|three|4|mine'));
});

test('a turn that was undone in parts is put back whole', async () => {
  const p = await start({ f: lines('1|2|3|4|5') });
  const turn = await p.turn({ f: lines('one|2|3|4|five') });
  await p.turn({ f: lines('one|2|three|4|five') });
  await p.undo({ ...turn, file: 'f', hunk: { oldStart: 0, oldLines: 1, newStart: 0, newLines: 1 } });
  await p.undo(turn);
  await p.restore({ kind: 'replay', ...turn });
  expect(p.read('f')).toBe(lines('one|2|three|4|five'));
});
