import { z } from 'zod';
import type { Choices } from '../common/adapter';
import { parseJson } from '../signals/files';
import { valuesOf } from '../signals/flags';
import { matching } from '../signals/records';

const catalog = z.object({ models: z.array(z.object({ slug: z.string(), visibility: z.string() })) });

export const choices: Choices = {
  listing: {
    args: ['debug', 'models'],
    read: (output) =>
      matching(catalog, output.split('\n').map(parseJson)).flatMap(({ models }) =>
        models.flatMap(({ slug, visibility }) => (visibility === 'list' ? slug : [])),
      ),
  },
  permissionModes: (help) => valuesOf(help, '--sandbox'),
  singleFlags: [
    ['--model', '-m'],
    ['--sandbox', '-s'],
  ],
};
