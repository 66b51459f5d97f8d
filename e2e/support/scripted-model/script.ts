/** What the model asks the agent to do. Each agent has its own tool for each of these. */
export type Action =
  | { verb: 'write'; path: string; text: string }
  | { verb: 'replace'; path: string; from: string; to: string }
  | { verb: 'read'; path: string }
  | { verb: 'sh' | 'background'; command: string }
  | { verb: 'ask'; question: string }
  | { verb: 'mcp'; server: string; tool: string; input: object }
  | { verb: 'subagent'; prompt: string };

export type Step =
  | Action
  | { verb: 'say'; text: string }
  | { verb: 'fail'; status: number }
  | { verb: 'hold' | 'stall'; gate: string };

const STEP = /\[\[(\w+) (.*?)\]\](?!\])/gs;

/**
 * Reads the steps that a prompt holds. The model plays them in order, and replies "Done." if none ends the turn.
 *
 *     [[write PATH TEXT]]     writes TEXT and a newline with the agent's edit tool
 *     [[replace PATH A B]]    changes the line A to B with the agent's tool for part of a file
 *     [[read PATH]]           reads a file, as some agents must before they replace it
 *     [[sh COMMAND]]          runs a command
 *     [[background COMMAND]]  starts a command that outlives the reply
 *     [[ask QUESTION]]        asks the user to choose red or blue
 *     [[subagent PROMPT]]     starts a subagent, whose own steps are written <<like this>>
 *     [[mcp SERVER TOOL JSON]] calls a tool of an MCP server
 *     [[hold GATE]]           streams a few words, then waits until the test releases GATE
 *     [[stall GATE]]          waits likewise, before any output
 *     [[say TEXT]]            ends the turn with this reply
 *     [[fail STATUS]]         ends the turn with this HTTP error
 */
export function parseScript(prompt: string): Step[] {
  return [...prompt.matchAll(STEP)].flatMap(([, verb = '', rest = '']) => parseStep(verb, rest) ?? []);
}

function parseStep(verb: string, rest: string): Step | undefined {
  switch (verb) {
    case 'write': {
      const [path = '', ...words] = rest.split(' ');
      return { verb, path, text: `${words.join(' ')}\n` };
    }
    case 'replace': {
      const [path = '', from = '', to = ''] = rest.split(' ');
      return { verb, path, from, to };
    }
    case 'read':
      return { verb, path: rest };
    case 'sh':
    case 'background':
      return { verb, command: rest };
    case 'ask':
      return { verb, question: rest };
    case 'subagent':
      return { verb, prompt: rest.replaceAll('<<', '[[').replaceAll('>>', ']]') };
    case 'mcp': {
      const [server = '', tool = '', ...json] = rest.split(' ');
      return { verb, server, tool, input: JSON.parse(json.join(' ')) };
    }
    case 'hold':
    case 'stall':
      return { verb, gate: rest };
    case 'say':
      return { verb, text: rest };
    case 'fail':
      return { verb, status: Number(rest) };
    default:
      // The agents' own prompts use double brackets too.
      return undefined;
  }
}
