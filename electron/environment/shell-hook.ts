// direnv's hook in a session's shell loads the `.envrc` again by itself. It does so with the bash that `DIRENV_BASH` names.
import { shellQuote } from '../../shared/shell-quote';
import type { Environment } from '../base/variables';
import { placesOf, PRELUDE, type Worktree } from './above-checkout';

/** One for all sessions, so that direnv still works in a program that outlives its session. The code is the last argument. */
export const HOOK_SCRIPT = `#!/bin/sh
for code; do :; done
eval "$TURNWISE_DIRENV"
exec "\${turnwise_bash:-bash}" --noprofile --norc -c "$TURNWISE_DIRENV
"${shellQuote(PRELUDE)}"
$code"
`;

/** `script` is where `HOOK_SCRIPT` is, and `bash` is the one that direnv would take. */
export const hookVariables = (script: string, bash: string, worktree: Worktree): Environment => ({
  DIRENV_BASH: script,
  TURNWISE_DIRENV: `${placesOf(worktree)} turnwise_bash=${shellQuote(bash)}`,
});
