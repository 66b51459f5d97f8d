/** A value that takes time to come. The result of a query is one, and so is the latest value of a stream. */
export type Loadable<T> = { status: 'pending' } | { status: 'success'; data: T } | { status: 'error'; error: unknown };
