import { z } from 'zod';
import { pathText } from './limits';

/** A `turnwise` command, as it introduces itself to the engine. */
export const caller = z.object({
  cwd: pathText,
  env: z.record(z.string().regex(/^[^\0]+$/), z.string().regex(/^[^\0]*$/, 'A variable cannot hold a NUL.')),
});
export type Caller = z.infer<typeof caller>;
