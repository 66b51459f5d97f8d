import type { ModelHost } from './model-host';

/** For a data folder that has no model, and is to fetch none. */
export const NO_MODEL: ModelHost = { nearest: () => Promise.reject(new Error('There is no model.')), fetch() {} };
