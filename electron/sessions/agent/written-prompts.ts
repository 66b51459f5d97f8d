const REMEMBERED = 20;

/** For comparing with an agent's record of a text, in which spaces and what cannot be seen may differ. */
export const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

/** The user's own words in the last prompts that Turnwise wrote, since the user can recall one and submit it again. */
export class WrittenPrompts {
  readonly #ownWords = new Map<string, string>();

  remember(text: string, ownWords: string): void {
    this.#ownWords.set(lettersOf(text), ownWords);
    for (const oldest of this.#ownWords.keys()) if (this.#ownWords.size > REMEMBERED) this.#ownWords.delete(oldest);
  }

  /** Of a recalled prompt, to which the user may have added. */
  ownWordsIn(prompt: string): string | undefined {
    const recorded = lettersOf(prompt);
    return [...this.#ownWords].findLast(([written]) => written && recorded.includes(written))?.[1];
  }
}
