/** Keeps the items whose text holds every word of the query, in any order and case. */
export function search<T>(items: T[], query: string, textOf: (item: T) => string): T[] {
  const words = query.toLowerCase().match(/\S+/g);
  if (!words) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
