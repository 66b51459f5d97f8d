/** What draws nothing, or reorders its neighbours. Tag letters among them carry text that only a model sees. */
const UNSEEN = /[\p{Cc}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\ufff9-\ufffb]/v;

/** Where such characters are part of the spelling: white space, emoji, joined scripts and the variants of a sign. */
const HONEST = [
  /\t|\r?\n/v,
  /\p{RGI_Emoji}/v,
  /[[\p{L}\p{M}]--[\p{ASCII}\p{Default_Ignorable_Code_Point}]][\u200c\u200d]/v,
  /[\p{Ideographic}\p{Extended_Pictographic}]\p{Variation_Selector}/v,
];

const EITHER = new RegExp([...HONEST.map(({ source }) => source), `(${UNSEEN.source})`].join('|'), 'gv');

/** Cuts `text` into runs to show as they are and, at the odd places, single characters that need a label. */
export function splitUnseen(text: string, opensFile = false): string[] {
  if (!UNSEEN.test(text)) return [text];
  const parts = [];
  let from = 0;
  for (const { 1: unseen, index } of text.matchAll(EITHER)) {
    if (!unseen || (opensFile && index === 0 && unseen === '\ufeff')) continue;
    parts.push(text.slice(from, index), unseen);
    from = index + unseen.length;
  }
  return [...parts, text.slice(from)];
}
