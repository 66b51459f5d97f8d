import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ONE_SHOT_OPENING } from '../../../electron/sessions/one-shot';
import { PROFILES } from '../agent-profiles';
import { newId, type Exchange, type Reply } from './protocol';
import { parseScript, type Step } from './script';

const ROUTES = new Map(Object.entries(PROFILES).map(([id, { model }]) => [`/${id}${model.route}`, model.protocol]));

class Latch {
  open = () => {};
  readonly opened = new Promise<void>((resolve) => (this.open = resolve));
}

/** A model on loopback that does what the prompt says: see `parseScript`. Each agent's base URL is `<url>/<agent>`. */
export class ScriptedModel {
  /** Every piece of user text that the model has been asked to answer. */
  readonly heard: string[] = [];
  /** The prompt of every one-shot run, such as an evaluator's or a reviewer's. These are not in `heard`. */
  readonly asked: string[] = [];
  /** What the agents' tools have answered. */
  readonly toolResults: string[] = [];
  /** The whole of each agent's latest request, with its instructions and tools. */
  readonly lastRequest: Record<string, string> = {};
  /** How many requests it has had, apart from those for a title. */
  requests = 0;
  readonly #server = http.createServer((request, response) => {
    this.#serve(request, response).catch((error: unknown) => refuse(response, 400, String(error)));
  });
  readonly #scripts = new Map<string, Step[]>();
  readonly #stepsAfterCall = new Map<string, Step[]>();
  readonly #gates = new Map<string, { reached: Latch; released: Latch }>();
  #unprompted: Step[] = [];
  #oneShot: (prompt: string) => string | Step[] = () => [];

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Plays `script` for any prompt that contains `prompt`, so that prompts can be in plain words. */
  on(prompt: string, script: string | Step[]): void {
    this.#scripts.set(prompt, typeof script === 'string' ? parseScript(script) : script);
  }

  /** Plays `script` for the next request that holds none, as when an agent starts a turn by itself. */
  onNextUnscripted(script: string): void {
    this.#unprompted = parseScript(script);
  }

  /** Scripts every one-shot run from now on. Their prompts quote other prompts, whose scripts are not played again. */
  onOneShot(script: (prompt: string) => string | Step[]): void {
    this.#oneShot = script;
  }

  /** Resolves once a reply has come to `[[hold gate]]` or `[[stall gate]]`. */
  reached(gate: string): Promise<void> {
    return this.#gate(gate).reached.opened;
  }

  release(gate: string): void {
    this.#gate(gate).released.open();
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #gate(name: string) {
    const gate = this.#gates.get(name) ?? { reached: new Latch(), released: new Latch() };
    this.#gates.set(name, gate);
    return gate;
  }

  async #serve(request: http.IncomingMessage, response: http.ServerResponse) {
    const { pathname } = new URL(request.url ?? '', this.url);
    const protocol = ROUTES.get(pathname);
    if (!protocol || request.method !== 'POST') return refuse(response, 404, 'No such route');
    const body = await json(request);
    const exchange = protocol(body);
    if (!exchange.aside) this.lastRequest[pathname.split('/')[1] ?? ''] = JSON.stringify(body);
    if (!exchange.aside) this.requests++;
    await this.#play(this.#stepsFor(exchange), exchange, response);
    response.end();
  }

  /** The newest script since the model last spoke wins over what is left of the one before. */
  #stepsFor({ aside, messages }: Exchange): Step[] {
    if (aside) return [{ verb: 'say', text: '{"title":"Scripted session"}' }];
    const news = messages.slice(messages.findLastIndex(({ from }) => from === 'model') + 1);
    const texts = news.flatMap((message) => (message.from === 'user' ? message.text : []));
    this.toolResults.push(...news.flatMap((message) => (message.from === 'tool' ? message.result : [])));
    const question = texts.find((text) => text.includes(ONE_SHOT_OPENING));
    if (question) {
      this.asked.push(question);
      const script = this.#oneShot(question);
      return typeof script === 'string' ? parseScript(script) : script;
    }
    this.heard.push(...texts);
    const script = texts.map((text) => this.#scriptIn(text)).findLast((steps) => steps.length > 0);
    const result = news.findLast((message) => message.from === 'tool');
    return script ?? this.#stepsAfterCall.get(result?.callId ?? '') ?? this.#unprompted.splice(0);
  }

  #scriptIn(text: string): Step[] {
    return [...this.#scripts].findLast(([prompt]) => text.includes(prompt))?.[1] ?? parseScript(text);
  }

  async #play(steps: Step[], exchange: Exchange, response: http.ServerResponse) {
    let begun: Reply | undefined;
    const reply = () => (begun ??= beginStream(exchange, response));
    for (const [index, step] of [...steps, { verb: 'say', text: 'Done.' } as const].entries()) {
      switch (step.verb) {
        case 'hold':
        case 'stall':
          if (step.verb === 'hold') reply().text('Let me think.\n\n');
          this.#gate(step.gate).reached.open();
          await this.#gate(step.gate).released.opened;
          break;
        case 'fail':
          return refuse(response, step.status, 'Scripted failure');
        case 'say':
          reply().text(step.text);
          return reply().end();
        default: {
          const id = newId('call');
          this.#stepsAfterCall.set(id, steps.slice(index + 1));
          return reply().end({ id, action: step });
        }
      }
    }
  }
}

function beginStream(exchange: Exchange, response: http.ServerResponse): Reply {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return exchange.begin((data, event) => {
    if (event) response.write(`event: ${event}\n`);
    response.write(`data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
  });
}

function refuse(response: http.ServerResponse, status: number, message: string) {
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}
