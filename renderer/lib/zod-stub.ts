/**
 * Stands for Zod in the page's bundle. The modules in `shared/` build the contract's schemas as they load, and the page
 * takes only their constants: the engine validates. So every schema is this one inert object, which refuses to parse.
 */
export const z: unknown = new Proxy(() => {}, {
  apply: () => z,
  get(_, name) {
    if (/parse/i.test(String(name))) throw new Error('The page has no schemas to validate with.');
    return z;
  },
});
