import type Database from 'libsql';

type Encoding = 'json' | 'boolean';

/** Every field that SQLite cannot hold as it is must say how it is stored. */
type Encodings<Row> = { [Field in keyof Row as Row[Field] extends string | number | null ? never : Field]: Encoding };

export interface TableSchema<Row = unknown> {
  name: string;
  encodings: Partial<Record<string, Encoding>>;
  /** Never set. It carries the type of the rows. */
  row?: Row;
}

/** Describes a table that a migration has made. */
export const defineTable = <Row>(name: string, encodings: Encodings<Row>): TableSchema<Row> => ({ name, encodings });

/** Typed rows in a table whose columns are named after their fields. Values are always bound, never spliced. */
export class Table<Row extends object> {
  readonly #encodings: Partial<Record<string, Encoding>>;
  readonly name: string;
  readonly #statements = new Map<string, Database.Statement>();

  constructor(
    private readonly connection: Database.Database,
    schema: TableSchema<Row>,
  ) {
    this.name = schema.name;
    this.#encodings = schema.encodings;
  }

  insert(row: Row): void {
    const columns = Object.keys(row);
    const sql = `INSERT INTO ${this.name} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`;
    this.#prepare(sql).run(this.#encode(row));
  }

  update(match: Partial<Row>, patch: Partial<Row>): void {
    const assignments = Object.keys(patch).map((column) => `${column} = ?`);
    const sql = `UPDATE ${this.name} SET ${assignments.join()} WHERE ${condition(match)}`;
    this.#prepare(sql).run([...this.#encode(patch), ...this.#encode(match)]);
  }

  /** Updates the row that has this key, or else inserts it. */
  put<Field extends keyof Row & string>(key: Pick<Row, Field>, rest: Omit<Row, Field>): void {
    const match = key as Partial<Row>;
    if (this.select(match, Object.keys(key) as Field[]).length > 0) this.update(match, rest as Partial<Row>);
    else this.insert({ ...key, ...rest } as Row);
  }

  delete(match: Partial<Row>): void {
    this.#prepare(`DELETE FROM ${this.name} WHERE ${condition(match)}`).run(this.#encode(match));
  }

  /** In the order of their insertion. */
  select(match?: Partial<Row>): Row[];
  select<Field extends keyof Row & string>(match: Partial<Row>, fields: Field[]): Pick<Row, Field>[];
  select(match: Partial<Row> = {}, fields = ['*']): object[] {
    const sql = `SELECT ${fields.join()} FROM ${this.name} WHERE ${condition(match)} ORDER BY rowid`;
    const rows = this.#prepare(sql).all(this.#encode(match)) as Record<string, unknown>[];
    for (const row of rows) {
      for (const [column, value] of Object.entries(row)) {
        if (this.#encodings[column] === 'json') row[column] = JSON.parse(String(value));
        if (this.#encodings[column] === 'boolean') row[column] = value === 1;
      }
    }
    return rows;
  }

  #prepare(sql: string) {
    const statement = this.#statements.get(sql) ?? this.connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #encode(fields: Partial<Row>): unknown[] {
    return Object.entries(fields).map(([column, value]) => {
      if (this.#encodings[column] === 'json') return JSON.stringify(value);
      if (this.#encodings[column] === 'boolean') return Number(value);
      // SQLite's text ends at a NUL, which would drop the rest of a prompt.
      return typeof value === 'string' ? value.replaceAll('\0', '\ufffd') : value;
    });
  }
}

const condition = (match: object) => ['TRUE', ...Object.keys(match).map((column) => `${column} IS ?`)].join(' AND ');
