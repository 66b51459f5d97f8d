const parse = (url: string) => (URL.canParse(url) ? new URL(url) : null);

export const sameOrigin = (url: string, appUrl: string) => parse(url)?.origin === new URL(appUrl).origin;

/** Links come from agents' output. Any other scheme could make the system run something. */
export const opensOutside = (url: string) => ['http:', 'https:', 'mailto:'].includes(parse(url)?.protocol ?? '');
