/** What an agent is told about the memory, given how it asks, charts and uncharts. */
export const memoryNote = (how: Record<'ask' | 'chart' | 'unchart', string>) =>
  [
    'This project has a memory of where things are, shared by all its agents.',
    `Before you search the code for something, ask it: ${how.ask}.`,
    'A hit names files that are byte for byte what they were when the answer was found.',
    `When something was costly to find, chart the question and the few files that answer it: ${how.chart}.`,
    `If a hit is wrong, remove it: ${how.unchart}.`,
  ].join(' ');
