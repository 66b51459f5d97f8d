export { readable, useTokens } from './useTokens';
export type { Token } from './worker';
