import type { Step } from './scripted-model/script';

/** An evaluator's answer to `prompt`, with prose and a fence around it as real models give it. */
export function verdict(prompt: string, met: boolean, reason: string): Step[] {
  const key = /<goal-(\w+)>/.exec(prompt)?.[1];
  return [{ verb: 'say', text: `I have read it.\n\`\`\`json\n${JSON.stringify({ key, met, reason })}\n\`\`\`` }];
}
