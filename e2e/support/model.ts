import path from 'node:path';

/** Where .ci/full has `turnwise memory model` put the memory's model. Tests that need it run only there. */
export const MODEL_FOLDER = path.join(
  import.meta.dirname,
  '../../node_modules/.cache/turnwise/models/granite-embedding-small-english-r2',
);
