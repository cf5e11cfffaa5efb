/**
 * @typedef {object} TableInfo
 * @property {string} name as a query would write it
 * @property {string[]} columns such as `customer_id integer not null`
 * @property {string[]} keys
 * @property {string} [comment]
 */

/**
 * What both kinds of database do. A `Problem` from any of them means that nothing changed.
 * @typedef {object} Engine
 * @property {() => Promise<{ version: string, warnings: string[] }>} check
 * @property {(search: string, most: number) => Promise<{ total: number, tables: TableInfo[] }>} describe
 * @property {(sql: string, caps: import('../../../platform/sql/rows.mjs').Caps) => Promise<import('../../../platform/sql/rows.mjs').Rows>} select
 * @property {(sql: string) => Promise<{ estimate: number | null }>} plan compiles a write, and runs nothing
 * @property {(sql: string) => Promise<{ changed: number }>} write
 */

export const ownDatabase =
  "That is Docket's own database, which holds everyone's chats. It cannot be opened to the assistant.";
export const onlyChanges = 'Only one INSERT, UPDATE or DELETE can run here.';
