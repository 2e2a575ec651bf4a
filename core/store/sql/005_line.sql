-- Gates.
ALTER TABLE sales ADD COLUMN invite_only BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sales ADD COLUMN work_bits BIGINT NOT NULL DEFAULT 0;
ALTER TABLE sales ADD COLUMN min_account_age_s BIGINT NOT NULL DEFAULT 0;

CREATE TABLE invites (
    sale_id    BIGINT NOT NULL REFERENCES sales (id),
    account_id BIGINT NOT NULL REFERENCES accounts (id),
    PRIMARY KEY (sale_id, account_id)
);

-- Each option has a line, whose places count from 1.
ALTER TABLE options ADD COLUMN line_length BIGINT NOT NULL DEFAULT 0;
ALTER TABLE options ADD COLUMN line_drawn BIGINT NOT NULL DEFAULT 0;  -- Places that a draw gives.
ALTER TABLE options ADD COLUMN line_served BIGINT NOT NULL DEFAULT 0; -- The last that had its turn.
ALTER TABLE options ADD COLUMN reserved BIGINT NOT NULL DEFAULT 0;    -- Units that Redis handed over.
CREATE INDEX options_to_serve ON options (sale_id) WHERE reserved > 0;

-- Written at the pace of a rush, like orders.
CREATE TABLE entrants (
    ref           BIGINT PRIMARY KEY, -- Also the ref of the order that it may become.
    sale_id       BIGINT NOT NULL,
    buyer_id      BIGINT NOT NULL,
    option_number BIGINT NOT NULL,
    quantity      BIGINT NOT NULL,
    entered_at    BIGINT NOT NULL,
    place         BIGINT,             -- NULL for those in a draw, whose places are in draw_chunks.
    state         TEXT NOT NULL,
    -- The claim's number once the buyer may enter again. Until then it is above every number, and
    -- the index lets no second entry in.
    recency       BIGINT NOT NULL DEFAULT 100000000
);
CREATE UNIQUE INDEX entrants_by_buyer ON entrants (buyer_id, sale_id, recency);
CREATE INDEX entrants_by_place ON entrants (sale_id, option_number, place) WHERE place IS NOT NULL;

CREATE TABLE draws (
    sale_id       BIGINT PRIMARY KEY REFERENCES sales (id),
    state         TEXT NOT NULL,
    secret        TEXT NOT NULL,
    public_source TEXT,
    public_value  TEXT,
    tickets_hash  TEXT
);
CREATE INDEX draws_by_state ON draws (state);

-- Long lists of numbers, as hexadecimal digits: a million places are a few thousand rows.
CREATE TABLE draw_chunks (
    sale_id BIGINT NOT NULL,
    list    BIGINT NOT NULL,
    number  BIGINT NOT NULL,
    digits  TEXT NOT NULL,
    PRIMARY KEY (sale_id, list, number)
);

ALTER TABLE effects ADD COLUMN news BIGINT NOT NULL DEFAULT 0;
