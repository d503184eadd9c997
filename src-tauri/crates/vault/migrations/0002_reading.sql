-- The version of the reader that gave a revision its text. One from an earlier reader is read again.
ALTER TABLE revisions ADD COLUMN reader INTEGER NOT NULL DEFAULT 1;
-- Of a message.
ALTER TABLE revisions ADD COLUMN sender TEXT;
ALTER TABLE revisions ADD COLUMN sent_at INTEGER;

-- An earlier reading of its revision, which stays for the answers that came from it.
ALTER TABLE parts ADD COLUMN superseded INTEGER NOT NULL DEFAULT 0;

-- The stretches of a superseded part's passages that the later reading does not have, in bytes of the passage.
CREATE TABLE misreadings (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (part_id, ordinal, start)
) STRICT, WITHOUT ROWID;

-- A running header or footer, or a watermark. It is searched, and answers no question.
ALTER TABLE passages ADD COLUMN is_margin INTEGER NOT NULL DEFAULT 0;

CREATE TABLE outlines (
    part_id INTEGER NOT NULL REFERENCES parts,
    ordinal INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('clause', 'section', 'term')),
    number TEXT NOT NULL,
    heading TEXT NOT NULL,
    level INTEGER NOT NULL,
    -- The ordinal of the passage in which it begins.
    passage INTEGER NOT NULL,
    PRIMARY KEY (part_id, ordinal)
) STRICT;

-- A part's distinct words, each after a space, which complete a prefix. They are written with its terms.
CREATE TABLE part_words (
    part_id INTEGER PRIMARY KEY REFERENCES parts,
    words TEXT NOT NULL
) STRICT;

-- JSON lists: each amount's currency, and each date as ISO 8601 writes it, or null.
ALTER TABLE records ADD COLUMN currencies TEXT NOT NULL DEFAULT '[]';
ALTER TABLE records ADD COLUMN dates TEXT NOT NULL DEFAULT '[]';
-- Until a table is read again, its dates are those that were written that way.
UPDATE records SET dates = (
    SELECT json_group_array(iif(value GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]*', value, NULL) ORDER BY key)
    FROM json_each(cells)
);
