import type { Choices } from '../common/adapter';
import { offers } from '../signals/flags';

export const choices: Choices = {
  listing: { args: ['models'], read: (output) => output.match(/^[\w.-]+\/\S+$/gm) ?? [] },
  permissionModes: (help) => ({
    ...(offers(help, '--agent') && { build: ['--agent=build'], plan: ['--agent=plan'] }),
    ...(offers(help, '--auto') && { auto: ['--auto'] }),
  }),
  singleFlags: [['--model', '-m'], ['--agent']],
};
