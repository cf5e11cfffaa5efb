/** The catalog shows tables to every role, so this finds Docket's whoever connects, by any address. */
export const findDocket = `
  select 1 from pg_catalog.pg_attribute a join pg_catalog.pg_class c on c.oid = a.attrelid
  where c.relname = 'installation' and a.attname = 'secret_check'`;

export const describeRole = `
  select pg_catalog.current_setting('server_version') as version,
    exists (
      select 1 from pg_catalog.pg_roles where rolsuper and pg_catalog.pg_has_role(oid, 'member')
    ) as is_superuser,
    (
      select pg_catalog.string_agg(rolname, ', ' order by rolname) from pg_catalog.pg_roles
      where pg_catalog.pg_has_role(oid, 'member') and rolname in (
        'pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend'
      )
    ) as powers,
    exists (
      select 1 from pg_catalog.pg_proc
      where proname = 'dblink_exec' and pg_catalog.has_function_privilege(oid, 'execute')
    ) as has_dblink`;

/** $1 is a part of the name, and $2 a limit. Only what the role may read is listed. */
export const describeTables = `
  with found as (
    select c.oid, c.oid::regclass::text as name, count(*) over () as total,
      lower(c.relname) = lower($1::text) as is_exact
    from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition
      and n.nspname !~ '^(pg_|information_schema$)'
      and has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select')
      and strpos(lower(n.nspname || '.' || c.relname), lower($1::text)) > 0
    order by is_exact desc, name limit $2::int
  )
  select name, total, left(obj_description(found.oid, 'pg_class'), 300) as comment,
    (
      select coalesce(json_agg(
        quote_ident(attname) || ' ' || format_type(atttypid, atttypmod)
          || case when attnotnull then ' not null' else '' end
          || coalesce(' -- ' || left(col_description(attrelid, attnum), 200), '')
        order by attnum), '[]')
      from pg_catalog.pg_attribute
      where attrelid = found.oid and attnum > 0 and not attisdropped
        and has_column_privilege(attrelid, attnum, 'select')
    ) as columns,
    (
      select coalesce(json_agg(pg_get_constraintdef(k.oid) order by contype desc, conname), '[]')
      from pg_catalog.pg_constraint k where conrelid = found.oid and contype in ('p', 'f')
    ) as keys
  from found order by is_exact desc, name`;
