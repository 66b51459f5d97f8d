export const earlyPromptKey = (sessionId: string) => `early ${sessionId}`;
