const STORED = 'turnwise.page';

/** Names this load of the page, whose drafts are its own. A duplicated tab copies the storage, so each load has a new name. */
export const page = crypto.randomUUID();
/** The tab's load before this one. */
export const previous = sessionStorage.getItem(STORED);
sessionStorage.setItem(STORED, page);
