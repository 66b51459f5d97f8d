import { expect, test } from 'vitest';
import { headOf, valuesIn } from './fingerprints';

test.each([
  ['DATABASE_URL=postgres://shop:s3cr3tpw@db/shop\r\n', ['s3cr3tpw']],
  ['{ "apiKey": "abcdefgh" }', ['abcdefgh']],
  ['pay( sk_test_4f9a1c7e2b8d6a3f5e0c )', ['sk_test_4f9a1c7e2b8d6a3f5e0c']],
  ['hunter22\r\n', ['hunter22']],
  ['DATABASE_URL=postgres://postgres:postgres@db/shop\n', []],
  ['POSTGRES_PASSWORD=postgres\nDB_PASSWORD=letmein\n', ['letmein']],
  ['v20.11.0\n', []],
  ['API_KEY=your-key-here\nTOKEN=${TOKEN}\nPORT=300000\nconst key = readKey();', []],
  ['See src/components/v2/shopping-cart-total', []],
])('the keys and passwords in %j are %j', (text, values) => {
  expect(valuesIn(text)).toEqual(values);
});

test("a file's start is known with other line ends, and after more is appended to a long one", () => {
  const long = 'a line of text\n'.repeat(5000);
  expect(headOf(`${long.replaceAll('\n', '\r\n')}more`)).toBe(headOf(long));
  expect(headOf(`other${long}`)).not.toBe(headOf(long));
});
