import type { Adapter } from './adapter';

export const adapters: Adapter[] = [];
