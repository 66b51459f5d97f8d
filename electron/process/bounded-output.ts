import { stripVTControlCharacters } from 'node:util';

/** The start and the end of what a program printed, where its first error and its summary are. */
export class BoundedOutput {
  #head = '';
  #tail = '';
  #length = 0;

  constructor(private readonly most = 64_000) {}

  add(text: string): void {
    const room = this.most / 4 - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-0.75 * this.most);
    this.#length += text.length;
  }

  /** As a terminal would leave it: without colours, and with only the last state of a progress line. */
  get text(): string {
    const cut = this.#length - this.#head.length - this.#tail.length;
    const kept = this.#head + (cut ? `\n[${cut} characters left out]\n` : '') + this.#tail;
    const lines = stripVTControlCharacters(kept).split('\n');
    return lines
      .map((line) => line.split('\r').findLast(Boolean) ?? '')
      .join('\n')
      .trimEnd();
  }
}
