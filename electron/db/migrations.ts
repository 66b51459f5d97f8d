/** Migration N takes the database from `user_version` N − 1 to N. Once released, one is never edited. */
export const migrations: string[] = [
  `
  CREATE TABLE projects (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    root TEXT NOT NULL UNIQUE
  ) STRICT;

  CREATE TABLE sessions (
    id           TEXT PRIMARY KEY,
    projectId    TEXT NOT NULL REFERENCES projects,
    name         TEXT NOT NULL,
    named        INTEGER NOT NULL,
    agent        TEXT NOT NULL,
    args         TEXT NOT NULL,
    addDirs      TEXT NOT NULL,
    conversation TEXT,
    cwd          TEXT NOT NULL,
    ownWorktree  INTEGER NOT NULL,
    gitFolder    TEXT,
    branch       TEXT,
    baseBranch   TEXT,
    baseCommit   TEXT NOT NULL,
    first        TEXT,
    latest       TEXT,
    createdAt    INTEGER NOT NULL,
    closedAt     INTEGER,
    folderGone   INTEGER NOT NULL,
    onlyCopy     INTEGER NOT NULL,
    pinned       INTEGER NOT NULL,
    expired      INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE turns (
    sessionId   TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    n           INTEGER NOT NULL,
    prompt      TEXT NOT NULL,
    reply       TEXT NOT NULL,
    startedBy   TEXT NOT NULL,
    startedAt   INTEGER NOT NULL,
    endedAt     INTEGER,
    model       TEXT,
    tokens      TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    error       TEXT,
    approximate INTEGER NOT NULL,
    estimated   INTEGER NOT NULL,
    files       TEXT NOT NULL,
    added       INTEGER NOT NULL,
    removed     INTEGER NOT NULL,
    notCovered  TEXT NOT NULL,
    pre         TEXT,
    post        TEXT,
    PRIMARY KEY (sessionId, n)
  ) STRICT;

  CREATE TABLE restores (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    n         INTEGER NOT NULL,
    request   TEXT NOT NULL,
    title     TEXT NOT NULL,
    at        INTEGER NOT NULL,
    afterTurn INTEGER NOT NULL,
    files     TEXT NOT NULL,
    safety    TEXT NOT NULL,
    result    TEXT NOT NULL,
    undid     TEXT NOT NULL,
    redid     TEXT NOT NULL,
    applied   INTEGER NOT NULL,
    told      INTEGER NOT NULL,
    PRIMARY KEY (sessionId, n)
  ) STRICT;

  CREATE TABLE comments (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id        TEXT NOT NULL,
    path      TEXT NOT NULL,
    blob      TEXT NOT NULL,
    side      TEXT NOT NULL,
    startLine INTEGER NOT NULL,
    endLine   INTEGER NOT NULL,
    quote     TEXT NOT NULL,
    text      TEXT NOT NULL,
    PRIMARY KEY (sessionId, id)
  ) STRICT;

  CREATE TABLE viewed (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    key       TEXT NOT NULL,
    PRIMARY KEY (sessionId, key)
  ) STRICT;
  `,
  `
  CREATE TABLE landings (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    n         INTEGER NOT NULL,
    mode      TEXT NOT NULL,
    branch    TEXT NOT NULL,
    at        INTEGER NOT NULL,
    head      TEXT NOT NULL,
    subject   TEXT NOT NULL,
    pushed    TEXT NOT NULL,
    undone    INTEGER NOT NULL,
    before    TEXT NOT NULL,
    heads     TEXT NOT NULL,
    tree      TEXT NOT NULL,
    afterTurn INTEGER NOT NULL,
    turns     TEXT NOT NULL,
    hookEdits TEXT NOT NULL,
    revert    TEXT,
    PRIMARY KEY (sessionId, n)
  ) STRICT;

  CREATE TABLE trust (
    projectId   TEXT PRIMARY KEY REFERENCES projects,
    fingerprint TEXT NOT NULL,
    hadChecks   INTEGER NOT NULL,
    holds       INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE checkResults (
    sessionId  TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    n          INTEGER NOT NULL,
    name       TEXT NOT NULL,
    run        TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    exitCode   INTEGER,
    startedAt  INTEGER NOT NULL,
    durationMs INTEGER NOT NULL,
    snapshot   TEXT NOT NULL,
    after      TEXT NOT NULL,
    content    TEXT NOT NULL,
    turn       INTEGER,
    output     TEXT NOT NULL,
    PRIMARY KEY (sessionId, n)
  ) STRICT;

  ALTER TABLE comments ADD COLUMN finding TEXT NOT NULL DEFAULT 'null';

  CREATE TABLE reviews (
    sessionId TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    review    TEXT NOT NULL
  ) STRICT;

  CREATE TABLE checkEdits (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn      INTEGER NOT NULL,
    edits     TEXT NOT NULL,
    PRIMARY KEY (sessionId, turn)
  ) STRICT;

  CREATE TABLE verifyEvents (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    at        INTEGER NOT NULL,
    afterTurn INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    text      TEXT NOT NULL
  ) STRICT;
  CREATE INDEX verifyEventsOfSession ON verifyEvents (sessionId);

  CREATE TABLE attention (
    sessionId TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    heard     TEXT NOT NULL
  ) STRICT;

  CREATE TABLE fileDrafts (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path      TEXT NOT NULL,
    draft     TEXT NOT NULL,
    PRIMARY KEY (sessionId, path)
  ) STRICT;

  CREATE TABLE goals (
    sessionId TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    state     TEXT NOT NULL
  ) STRICT;

  CREATE TABLE tasks (
    id         TEXT PRIMARY KEY,
    projectId  TEXT NOT NULL REFERENCES projects,
    name       TEXT NOT NULL,
    prompt     TEXT NOT NULL,
    baseCommit TEXT NOT NULL,
    createdAt  INTEGER NOT NULL,
    members    TEXT NOT NULL
  ) STRICT;

  ALTER TABLE sessions ADD taskId    TEXT REFERENCES tasks;
  ALTER TABLE sessions ADD port      INTEGER;
  ALTER TABLE sessions ADD setup     TEXT NOT NULL DEFAULT 'null';
  ALTER TABLE sessions ADD suspended INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE sessions ADD queued    TEXT NOT NULL DEFAULT '[]';
  `,
  `ALTER TABLE projects ADD COLUMN removedAt INTEGER`,
  `
  UPDATE sessions SET queued = (
    SELECT json_group_array(json_object('id', lower(hex(randomblob(4))), 'text', queued -> fullkey, 'paused', NULL))
    FROM json_each(queued)
  );

  ALTER TABLE fileDrafts RENAME TO sharedDrafts;
  CREATE TABLE fileDrafts (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path      TEXT NOT NULL,
    page      TEXT NOT NULL,
    draft     TEXT NOT NULL,
    PRIMARY KEY (sessionId, path, page)
  ) STRICT;
  INSERT INTO fileDrafts SELECT sessionId, path, '', draft FROM sharedDrafts ORDER BY rowid;
  DROP TABLE sharedDrafts;

  CREATE TABLE fileSaves (
    id          TEXT PRIMARY KEY,
    sessionId   TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path        TEXT NOT NULL,
    turn        TEXT NOT NULL,
    saved       TEXT NOT NULL,
    overwritten INTEGER NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE turns    ADD presence      TEXT NOT NULL DEFAULT 'null';
  ALTER TABLE restores ADD extentsBefore TEXT NOT NULL DEFAULT '{}';
  UPDATE restores SET extentsBefore = json_patch(
    (SELECT json_group_object(CAST(value AS TEXT), 'none') FROM json_each(undid)),
    (SELECT json_group_object(CAST(value AS TEXT), 'whole') FROM json_each(redid))
  );
  `,
  `
  CREATE TABLE typedTexts (
    page      TEXT NOT NULL,
    kind      TEXT NOT NULL,
    key       TEXT NOT NULL,
    changedAt INTEGER NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (page, kind, key)
  ) STRICT;
  `,
  `
  ALTER TABLE checkResults ADD notFound INTEGER NOT NULL DEFAULT 0;

  CREATE TABLE testTrials (
    sessionId   TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    firstResult INTEGER NOT NULL,
    lastResult  INTEGER NOT NULL,
    snapshot    TEXT NOT NULL,
    original    TEXT NOT NULL,
    files       TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    checks      TEXT NOT NULL,
    output      TEXT NOT NULL,
    accepted    INTEGER NOT NULL,
    PRIMARY KEY (sessionId, firstResult)
  ) STRICT;
  `,
  // Older turns can tell only by their text what Turnwise wrote.
  `
  ALTER TABLE turns ADD ownWords TEXT;
  UPDATE turns SET ownWords = CASE
    WHEN prompt GLOB 'Fix the failing check*: *' OR prompt GLOB 'Not met yet: *' OR prompt GLOB 'Go on with the goal: *'
      OR prompt GLOB 'Address th* review comment*' OR prompt GLOB 'Undo the changes *that you made for *'
      OR prompt GLOB 'Merging the base branch into this worktree left conflicts*'
      THEN ''
    ELSE substr(prompt, 1, coalesce(
      nullif(instr(prompt, char(10, 10) || 'Before you finish, run these checks. '), 0),
      nullif(instr(prompt, char(10, 10) || 'Keep working until it holds. Do not weaken'), 0)
    ) - 1)
  END;
  `,
  `
  ALTER TABLE sessions ADD startIn TEXT NOT NULL DEFAULT '';
  ALTER TABLE sessions ADD warnings TEXT NOT NULL DEFAULT '[]';

  CREATE TABLE declinedProposals (projectId TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE) STRICT;
  `,
  `
  ALTER TABLE sessions ADD branchOrigin TEXT NOT NULL DEFAULT 'made';
  UPDATE sessions SET branchOrigin = 'existing' WHERE NOT ownWorktree;
  ALTER TABLE sessions ADD startedOnBranch INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE landings ADD merged TEXT NOT NULL DEFAULT 'null';

  CREATE TABLE forgeLinks (
    sessionId TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    issue     TEXT NOT NULL,
    request   TEXT NOT NULL,
    open      INTEGER NOT NULL,
    unsent    TEXT NOT NULL,
    comments  TEXT NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE landings ADD lost INTEGER NOT NULL DEFAULT 0;
  `,
  `
  ALTER TABLE turns ADD bookmark TEXT NOT NULL DEFAULT 'null';

  CREATE TABLE steps (
    sessionId  TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn       INTEGER NOT NULL,
    id         TEXT NOT NULL,
    kind       TEXT NOT NULL,
    text       TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    exitCode   INTEGER,
    bySubagent INTEGER NOT NULL,
    output     TEXT NOT NULL,
    PRIMARY KEY (sessionId, turn, id)
  ) STRICT;

  CREATE TABLE landedLines (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    landing   INTEGER NOT NULL,
    path      TEXT NOT NULL,
    lines     TEXT NOT NULL,
    PRIMARY KEY (sessionId, landing, path)
  ) STRICT;
  CREATE INDEX landedLinesByPath ON landedLines (path);

  CREATE TABLE landedCommits (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    landing   INTEGER NOT NULL,
    head      TEXT NOT NULL,
    pushedTo  TEXT,
    stamps    TEXT NOT NULL,
    PRIMARY KEY (sessionId, landing)
  ) STRICT;

  CREATE TABLE forks (
    sessionId    TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    parentId     TEXT NOT NULL,
    parentName   TEXT NOT NULL,
    turns        INTEGER NOT NULL,
    conversation TEXT NOT NULL,
    snapshot     TEXT NOT NULL,
    cutAt        INTEGER NOT NULL,
    agents       TEXT NOT NULL
  ) STRICT;
  `,
  `
  ALTER TABLE turns ADD inheritedFrom TEXT NOT NULL DEFAULT 'null';
  UPDATE turns SET inheritedFrom = json_object(
    'sessionId', parentId, 'sessionName', parentName, 'agent', json_extract(agents, '$[' || (n - 1) || ']')
  ) FROM forks WHERE forks.sessionId = turns.sessionId AND n <= forks.turns;
  ALTER TABLE forks DROP agents;

  ALTER TABLE restores ADD picked TEXT NOT NULL DEFAULT 'null';

  ALTER TABLE forks ADD lineage TEXT NOT NULL DEFAULT '[]';
  UPDATE forks SET lineage = json_array(
    json_object('parentId', parentId, 'forkId', sessionId, 'snapshot', snapshot, 'at', cutAt, 'turns', turns)
  );
  ALTER TABLE forks DROP snapshot;
  ALTER TABLE forks DROP cutAt;
  ALTER TABLE forks ADD beganInCheckout INTEGER NOT NULL DEFAULT 0;
  UPDATE forks SET beganInCheckout = 1 WHERE parentId IN (SELECT id FROM sessions WHERE NOT ownWorktree);

  CREATE TABLE keptLandings (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name      TEXT NOT NULL,
    landing   TEXT NOT NULL,
    PRIMARY KEY (sessionId, name)
  ) STRICT;
  `,
  `
  ALTER TABLE restores ADD presence TEXT NOT NULL DEFAULT 'null';

  CREATE TABLE landedPicks (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name      TEXT NOT NULL,
    pick      TEXT NOT NULL,
    PRIMARY KEY (sessionId, name)
  ) STRICT;
  `,
  `
  ALTER TABLE sessions DROP taskId;
  `,
  `
  ALTER TABLE turns ADD otherChanges TEXT NOT NULL DEFAULT '[]';
  `,
  `
  CREATE TABLE ignoredContents (
    projectId TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    path      TEXT NOT NULL,
    head      TEXT NOT NULL,
    size      INTEGER NOT NULL,
    isPrivate INTEGER NOT NULL,
    secrets   TEXT NOT NULL,
    lines     TEXT NOT NULL,
    seenAt    INTEGER NOT NULL,
    PRIMARY KEY (projectId, path, head)
  ) STRICT;
  `,
  `
  ALTER TABLE turns ADD ignoredCopies TEXT NOT NULL DEFAULT '[]';
  `,
  `
  ALTER TABLE turns DROP ignoredCopies;
  CREATE TABLE copySources (
    sessionId TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    version   TEXT NOT NULL,
    sample    TEXT NOT NULL,
    firstTurn INTEGER NOT NULL,
    lastTurn  INTEGER
  ) STRICT;
  CREATE INDEX copySourcesByName ON copySources (sessionId, kind, name);
  CREATE INDEX sessionsByBranch ON sessions (branch);
  `,
  `
  UPDATE copySources SET sample = json_object('sections', json(sample)) WHERE kind = 'ignored';
  `,
  `
  ALTER TABLE ignoredContents ADD COLUMN inCheckout INTEGER NOT NULL DEFAULT 0;
  `,
  `
  ALTER TABLE restores ADD missingOriginals TEXT NOT NULL DEFAULT '[]';
  `,
];
