-- Format 1. It is released: a change goes into a later script.
-- Its readers compare the text of each statement, so comments stand only between them.

CREATE TABLE profile (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    format TEXT NOT NULL,
    fidelity TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    first_frame INTEGER NOT NULL,
    last_frame INTEGER NOT NULL,
    first_node INTEGER NOT NULL,
    last_node INTEGER NOT NULL
);
CREATE TABLE meta (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    value,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;
CREATE TABLE metric (
    id INTEGER PRIMARY KEY,
    profile_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    unit TEXT NOT NULL,
    is_primary INTEGER NOT NULL,
    fidelity TEXT NOT NULL,
    about TEXT NOT NULL,
    lacks_total INTEGER NOT NULL,
    samples_id INTEGER,
    total INTEGER NOT NULL,
    UNIQUE (profile_id, name)
);
CREATE TABLE frame (
    id INTEGER PRIMARY KEY,
    kind INTEGER NOT NULL,
    name TEXT NOT NULL,
    module TEXT,
    package TEXT,
    file TEXT
);
CREATE TABLE node (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER,
    last_id INTEGER,
    depth INTEGER,
    frame_id INTEGER,
    thread_id INTEGER,
    flags INTEGER,
    self INTEGER,
    total INTEGER,
    calls INTEGER,
    rounding REAL
);
CREATE TABLE node_value (
    metric_id INTEGER NOT NULL,
    node_id INTEGER NOT NULL,
    self INTEGER,
    own INTEGER,
    calls INTEGER,
    rounding REAL,
    PRIMARY KEY (metric_id, node_id)
) WITHOUT ROWID;
CREATE TABLE frame_stat (
    metric_id INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    self INTEGER NOT NULL,
    total INTEGER,
    calls INTEGER,
    flags INTEGER NOT NULL,
    PRIMARY KEY (metric_id, frame_id)
) WITHOUT ROWID;
CREATE TABLE spread (
    metric_id INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    min INTEGER,
    median INTEGER,
    p95 INTEGER,
    p99 INTEGER,
    max INTEGER,
    slowest_thread_id INTEGER,
    slowest_start INTEGER,
    PRIMARY KEY (metric_id, frame_id)
) WITHOUT ROWID;
CREATE TABLE spread_tally (
    metric_id INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (metric_id, frame_id)
);
CREATE TABLE frame_type (
    metric_id INTEGER NOT NULL,
    frame_id INTEGER NOT NULL,
    type INTEGER NOT NULL,
    position INTEGER NOT NULL,
    thread_id INTEGER,
    samples INTEGER NOT NULL,
    PRIMARY KEY (metric_id, frame_id, type, position)
) WITHOUT ROWID;
CREATE TABLE edge (
    metric_id INTEGER NOT NULL,
    caller_id INTEGER NOT NULL,
    callee_id INTEGER NOT NULL,
    total INTEGER NOT NULL,
    calls INTEGER,
    flags INTEGER NOT NULL,
    PRIMARY KEY (metric_id, caller_id, callee_id)
) WITHOUT ROWID;
CREATE TABLE message (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    type TEXT NOT NULL,
    sender TEXT NOT NULL,
    receiver TEXT NOT NULL,
    count INTEGER,
    bytes INTEGER,
    total_latency INTEGER,
    max_latency INTEGER,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;
CREATE TABLE variable (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    container TEXT NOT NULL,
    updates INTEGER,
    min REAL,
    max REAL,
    last REAL,
    mean REAL,
    integral REAL,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;
CREATE TABLE event (
    profile_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    type TEXT NOT NULL,
    value TEXT NOT NULL,
    container TEXT NOT NULL,
    count INTEGER,
    first INTEGER,
    last INTEGER,
    PRIMARY KEY (profile_id, position)
) WITHOUT ROWID;

-- The views are what scripts may rely on; docs/schema.md describes them.
CREATE VIEW profiles AS
SELECT p.name, p.source, p.format, p.fidelity, m.name AS metric, m.unit, m.total,
       p.last_node - p.first_node AS nodes, p.imported_at, p.id
FROM profile p JOIN metric m ON m.profile_id = p.id AND m.is_primary;
CREATE VIEW metrics AS
SELECT p.name AS profile, m.name AS metric, m.unit, m.total, m.fidelity, m.is_primary, m.about
FROM profile p JOIN metric m ON m.profile_id = p.id;
CREATE VIEW info AS
SELECT p.name AS profile, m.kind, m.key, m.value
FROM profile p JOIN meta m ON m.profile_id = p.id;
CREATE VIEW tags AS
SELECT profile, key, value FROM info WHERE kind = 'tag';
CREATE VIEW function_metrics AS
SELECT p.name AS profile, m.name AS metric, f.name, s.self, s.total, s.calls,
       s.total / s.calls AS per_call, m.unit, s.self / s.calls AS self_per_call,
       f.module, f.package, f.file,
       d.min, d.median, d.p95, d.p99, d.max, t.name AS slowest_thread, d.slowest_start,
       s.flags & 4 > 0 AS self_guessed, s.flags & 2 > 0 AS collapsed, s.flags & 8 > 0 AS estimated,
       m.is_primary
FROM profile p
JOIN metric m ON m.profile_id = p.id
JOIN frame_stat s ON s.metric_id = m.id
JOIN frame f ON f.id = s.frame_id
LEFT JOIN spread d ON d.metric_id = m.id AND d.frame_id = s.frame_id
LEFT JOIN frame t ON t.id = d.slowest_thread_id;
CREATE VIEW functions AS
SELECT profile, name, self, total, calls, per_call, unit, self_per_call, module, package, file,
       min, median, p95, p99, max, slowest_thread, slowest_start, self_guessed, collapsed, estimated
FROM function_metrics WHERE is_primary;
CREATE VIEW tree AS
SELECT p.name AS profile, n.id, CASE WHEN n.depth > 0 THEN n.parent_id END AS parent_id, n.last_id,
       n.depth, f.name, t.name AS thread, n.self,
       CASE WHEN NOT m.lacks_total THEN n.total END AS total, n.calls,
       CASE WHEN NOT m.lacks_total THEN n.total / n.calls END AS per_call, m.unit, f.module, f.file,
       n.flags & 1 > 0 AS guessed, n.flags & 4 > 0 AS self_guessed, n.flags & 2 > 0 AS collapsed,
       n.flags & 128 > 0 AS outermost
FROM profile p
JOIN metric m ON m.profile_id = p.id AND m.is_primary
JOIN node n ON n.id > p.first_node AND n.id <= p.last_node
JOIN frame f ON f.id = n.frame_id
LEFT JOIN frame t ON t.id = n.thread_id
WHERE f.kind <> 2 AND (n.total > 0 OR n.calls > 0 OR n.rounding > 0);
CREATE VIEW callers AS
SELECT p.name AS profile, a.name AS caller, b.name AS callee, min(e.total, m.total) AS total, e.calls,
       min(e.total, m.total) / e.calls AS per_call, m.unit, e.flags & 1 > 0 AS guessed
FROM profile p
JOIN metric m ON m.profile_id = p.id AND m.is_primary
JOIN edge e ON e.metric_id = m.id
JOIN frame a ON a.id = e.caller_id
JOIN frame b ON b.id = e.callee_id;
CREATE VIEW threads AS
SELECT p.name AS profile, t.name, t.file AS id, sum(n.total) AS total, m.unit
FROM profile p
JOIN metric m ON m.profile_id = p.id AND m.is_primary
JOIN node n ON n.id > p.first_node AND n.id <= p.last_node AND n.depth = 0
JOIN frame t ON t.id = n.thread_id
GROUP BY t.id HAVING sum(n.total) > 0;
CREATE VIEW frame_types AS
SELECT p.name AS profile, m.name AS metric, f.name,
       sum(y.samples * (y.type = 0)) AS interpreted, sum(y.samples * (y.type = 1)) AS compiled,
       sum(y.samples * (y.type = 2)) AS inlined, sum(y.samples * (y.type = 3)) AS native
FROM profile p
JOIN metric m ON m.profile_id = p.id
JOIN frame_type y ON y.metric_id = m.id
JOIN frame f ON f.id = y.frame_id
GROUP BY m.id, f.id;
CREATE VIEW messages AS
SELECT p.name AS profile, m.type, m.sender, m.receiver, m.count, m.bytes, m.total_latency,
       m.total_latency / m.count AS mean_latency, m.max_latency
FROM profile p JOIN message m ON m.profile_id = p.id;
CREATE VIEW variables AS
SELECT p.name AS profile, v.name, v.container, v.updates, v.min, v.max, v.last, v.mean, v.integral
FROM profile p JOIN variable v ON v.profile_id = p.id;
CREATE VIEW events AS
SELECT p.name AS profile, e.type, e.value, e.container, e.count, e.first, e.last
FROM profile p JOIN event e ON e.profile_id = p.id;
