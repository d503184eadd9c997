-- Each part of the schema that rebuilding a table can lose without an error, with the table that it belongs to.
WITH tables AS (
    SELECT s.name, s.sql, l.wr AS is_without_rowid, l.strict AS is_strict
    FROM sqlite_schema s JOIN pragma_table_list l ON l.schema = 'main' AND l.name = s.name
    WHERE s.type = 'table' AND s.name NOT GLOB 'sqlite_*'
), columns AS (
    SELECT t.name AS owner, c.* FROM tables t, pragma_table_xinfo(t.name) c
)
SELECT name, tbl_name FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'
UNION ALL SELECT name || '.rowid', name FROM tables WHERE NOT is_without_rowid
UNION ALL SELECT name || ' STRICT', name FROM tables WHERE is_strict
UNION ALL SELECT name || ' AUTOINCREMENT', name FROM tables WHERE sql LIKE '%AUTOINCREMENT%'
UNION ALL SELECT owner || '.' || name, owner FROM columns
UNION ALL SELECT owner || '.' || name || ' NOT NULL', owner FROM columns WHERE "notnull"
UNION ALL SELECT owner || ' PRIMARY KEY (' || group_concat(name, ', ' ORDER BY pk) || ')', owner
    FROM columns WHERE pk GROUP BY owner
UNION ALL SELECT t.name || ' UNIQUE (' || group_concat(c.name, ', ' ORDER BY c.seqno) || ')', t.name
    FROM tables t, pragma_index_list(t.name) i, pragma_index_info(i.name) c WHERE i.origin = 'u' GROUP BY i.name
UNION ALL SELECT t.name || '.' || k."from" || ' REFERENCES ' || k."table" || ' ON DELETE ' || k.on_delete, t.name
    FROM tables t, pragma_foreign_key_list(t.name) k
