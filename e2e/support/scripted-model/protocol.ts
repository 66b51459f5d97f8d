import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Action } from './script';

/** What every reply claims to have used. */
export const USAGE = { input: 80, cached: 20, output: 7 };

export const CHOICES = ['red', 'blue'];

export type Message =
  | { from: 'user'; text: string }
  | { from: 'tool'; callId: string; result: string }
  | { from: 'model' };

/** One request of an agent, in the terms that all wire protocols share. */
export interface Exchange {
  messages: Message[];
  /** Asks for a title or the like. It quotes the prompt, whose script must not be played twice. */
  aside: boolean;
  /** Starts to stream the reply. */
  begin(send: (data: object | string, event?: string) => void): Reply;
}

export interface Reply {
  text(text: string): void;
  end(call?: { id: string; action: Action }): void;
}

export type ToolCall = [name: string, input: object];

export type Protocol = (body: unknown) => Exchange;

export const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

const block = z.object({
  text: z.string().optional(),
  encrypted_content: z.string().optional(),
  tool_use_id: z.string().optional(),
  content: z.unknown().optional(),
});

/** A message's content, which every protocol gives either as a string or as a list of blocks. */
export const content = z
  .union([z.string().transform((text): z.infer<typeof block>[] => [{ text }]), z.array(block)])
  .nullish()
  .transform((blocks) => blocks ?? []);
