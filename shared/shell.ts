/** The id of the plain shell, which stands among the agents but is none. */
export const SHELL = 'shell';

/** Whether what runs under this id takes prompts and so makes its own turns. A shell would run a prompt as a command. */
export const takesPrompts = (agentId: string) => agentId !== SHELL;
