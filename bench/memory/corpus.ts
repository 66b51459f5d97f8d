const VOCABULARY = 8000;
/** The commonest words are real, so that synonyms are searched for as they are in use. */
const COMMON = `user request create service api update event validate config error send store query job token session
  message auth load cache schema route client file check delete record build webhook order email render parse limit`.split(
  /\s+/,
);
const SYLLABLES = 'ba co da fe gri ho ju ka lin mo nu pra qui ro sta tu ven wo xa zor'.split(' ');
const OPENINGS = ['Where is the', 'How does the', 'Which files show how the', 'Where are'];

const wordAt = (rank: number) =>
  COMMON[rank] ?? [1, 20, 400].map((unit) => SYLLABLES[Math.floor(rank / unit) % 20]).join('') + 'nt';

/** Seeded charts and questions, whose words follow Zipf's law. */
export function corpus(seed: number) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const below = (limit: number) => Math.floor(random() * limit);
  const words = (count: number) => Array.from({ length: count }, () => wordAt(Math.floor(VOCABULARY ** random()) - 1));
  return {
    below,
    chart() {
      const topic = words(6 + below(9));
      return {
        topic,
        question: `${OPENINGS[below(OPENINGS.length)]} ${topic.join(' ')}?`,
        details: words(below(50)).join(' '),
        files: Array.from({ length: 1 + below(4) }, () => `src/${words(1)[0]}/${topic[below(topic.length)]}.ts`),
      };
    },
    /** Five of its words, in another order and one of them in another form, and a word that it may lack. */
    reword(topic: string[]) {
      const left = [...topic];
      const [first, ...rest] = Array.from({ length: 5 }, () => left.splice(below(left.length), 1)[0]);
      return `how are ${first}s ${[...rest, ...words(1)].join(' ')}`;
    },
    unrelated: () => `where is the ${words(4 + below(4)).join(' ')}`,
  };
}
