// Zod tries `eval` as schemas are built, which the page's policy forbids. This is a plain script so that it runs before
// every module, however the bundler splits them.
globalThis.__zod_globalConfig = { jitless: true };
