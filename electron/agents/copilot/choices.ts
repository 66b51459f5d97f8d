import type { Choices } from '../common/adapter';
import { offers, valuesOf } from '../signals/flags';

export const choices: Choices = {
  listing: {
    // The list that depends on the account needs a sign-in.
    args: ['help', 'config'],
    read: (output) => /`model`:.*((?:\s+- ".*")+)/.exec(output)?.[1]?.match(/(?<=- ")[^"]+/g) ?? [],
  },
  permissionModes: (help) => ({
    ...valuesOf(help, '--mode'),
    ...(offers(help, '--allow-all') && { 'allow-all': ['--allow-all'] }),
  }),
  singleFlags: [['--model'], ['--mode']],
};
