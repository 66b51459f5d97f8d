export type { Engine } from './engine';
export type { ServeOptions } from './own-engine';
