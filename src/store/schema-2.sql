-- Format 2 adds source lines, time and labels. It changes no row that format 1 has.
-- Sites, labels, trails and sets are numbered from 0 within their profile.

-- A profile with no row here was stored by format 1. `step` is 0 if it has no times.
CREATE TABLE division (
    profile_id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL,
    start INTEGER NOT NULL,
    finish INTEGER NOT NULL
);
CREATE TABLE metric_division (
    metric_id INTEGER PRIMARY KEY,
    timed INTEGER NOT NULL,
    counts_calls INTEGER NOT NULL,
    of_waits INTEGER NOT NULL
);
CREATE TABLE module (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;
CREATE TABLE site (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    file TEXT NOT NULL,
    line INTEGER NOT NULL,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;
CREATE TABLE label (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;
CREATE TABLE slow_call (
    metric_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    thread_id INTEGER,
    start INTEGER NOT NULL,
    duration INTEGER NOT NULL,
    trail INTEGER NOT NULL,
    label_set INTEGER NOT NULL,
    is_last INTEGER NOT NULL,
    PRIMARY KEY (metric_id, position)
) WITHOUT ROWID;

-- Lists too long for a row each. blocks.c lays the entries out.
CREATE TABLE trail_block (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (profile_id, position)
);
CREATE TABLE label_set_block (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (profile_id, position)
);
CREATE TABLE piece_block (
    metric_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (metric_id, position)
);
CREATE TABLE call_line_block (
    metric_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (metric_id, position)
);

-- Sums for the views. They are never loaded.
CREATE TABLE line_stat (
    metric_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    file TEXT,
    line INTEGER,
    self INTEGER NOT NULL,
    total INTEGER,
    PRIMARY KEY (metric_id, position)
) WITHOUT ROWID;
CREATE TABLE label_stat (
    metric_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT,
    total INTEGER NOT NULL,
    PRIMARY KEY (metric_id, position)
) WITHOUT ROWID;
CREATE TABLE bin_stat (
    metric_id INTEGER NOT NULL,
    start INTEGER NOT NULL,
    step INTEGER NOT NULL,
    total INTEGER NOT NULL,
    frame_id INTEGER,
    PRIMARY KEY (metric_id, start)
) WITHOUT ROWID;

CREATE VIEW lines AS
SELECT p.name AS profile, m.name AS metric, f.name, s.file, s.line, s.self, s.total, m.unit,
       f.module, m.is_primary
FROM profile p
JOIN metric m ON m.profile_id = p.id
JOIN line_stat s ON s.metric_id = m.id
JOIN frame f ON f.id = s.frame_id;
CREATE VIEW labels AS
SELECT p.name AS profile, m.name AS metric, s.key, s.value, s.total, m.unit, m.is_primary
FROM profile p
JOIN metric m ON m.profile_id = p.id
JOIN label_stat s ON s.metric_id = m.id;
CREATE VIEW timeline AS
SELECT p.name AS profile, m.name AS metric, s.start, s.step, s.total, f.name AS function, m.unit,
       m.is_primary
FROM profile p
JOIN metric m ON m.profile_id = p.id
JOIN bin_stat s ON s.metric_id = m.id
LEFT JOIN frame f ON f.id = s.frame_id;
CREATE VIEW slow_calls AS
SELECT p.name AS profile, m.name AS metric, f.name, t.name AS thread, s.start, s.duration,
       f.module, f.file, m.is_primary
FROM profile p
JOIN metric m ON m.profile_id = p.id
JOIN slow_call s ON s.metric_id = m.id
JOIN frame f ON f.id = s.frame_id
LEFT JOIN frame t ON t.id = s.thread_id;

-- The same rows. The hints make SQLite search by a query's own range of ids, such as a subtree,
-- and not by the profile's.
DROP VIEW tree;
CREATE VIEW tree AS
SELECT p.name AS profile, n.id, CASE WHEN n.depth > 0 THEN n.parent_id END AS parent_id, n.last_id,
       n.depth, f.name, t.name AS thread, n.self,
       CASE WHEN NOT m.lacks_total THEN n.total END AS total, n.calls,
       CASE WHEN NOT m.lacks_total THEN n.total / n.calls END AS per_call, m.unit, f.module, f.file,
       n.flags & 1 > 0 AS guessed, n.flags & 4 > 0 AS self_guessed, n.flags & 2 > 0 AS collapsed,
       n.flags & 128 > 0 AS outermost
FROM profile p
JOIN metric m ON m.profile_id = p.id AND m.is_primary
JOIN node n ON likelihood(n.id > p.first_node, 0.5) AND likelihood(n.id <= p.last_node, 0.5)
JOIN frame f ON f.id = n.frame_id
LEFT JOIN frame t ON t.id = n.thread_id
WHERE f.kind <> 2 AND (n.total > 0 OR n.calls > 0 OR n.rounding > 0);
