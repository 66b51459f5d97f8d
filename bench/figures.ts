export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
export const figure = (value: number) => (value < 20 ? value.toFixed(1) : Math.round(value).toLocaleString('en'));
