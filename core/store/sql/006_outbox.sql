-- Calls to the outside that are still to be made. A row is deleted once it is done.
CREATE TABLE outbox (
    id            AUTO_KEY,
    channel       TEXT NOT NULL,
    kind          TEXT NOT NULL,
    subject       BIGINT,
    order_ref     BIGINT,
    ordering_key  BIGINT,
    payload       TEXT,
    created_at    BIGINT NOT NULL,
    due_at        BIGINT, -- NULL behind an earlier row of its key, and when given up on.
    lane          BIGINT NOT NULL DEFAULT 1, -- The lower goes first: 0 begun, 1 new, 2 watched.
    claimed_by    TEXT,   -- While this is set, due_at is the claim's deadline.
    hurried       BIGINT NOT NULL DEFAULT 0, -- Asked for again during the claim.
    failures      BIGINT NOT NULL DEFAULT 0,
    failing_since BIGINT,
    problem       TEXT,
    needs_person  BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX outbox_by_due_time ON outbox (channel, lane, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX outbox_by_key ON outbox (channel, ordering_key, id) WHERE ordering_key IS NOT NULL;
CREATE INDEX outbox_by_subject ON outbox (kind, subject) WHERE subject IS NOT NULL;
CREATE INDEX outbox_claimed ON outbox (channel, claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX outbox_alerts ON outbox (id) WHERE needs_person = 1;
