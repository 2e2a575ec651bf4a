-- Rows are only ever added. Each is one movement of money, and its `once` keeps it from repeating.
CREATE TABLE ledger (
    id         AUTO_KEY,
    at         BIGINT NOT NULL,
    kind       TEXT NOT NULL, -- See LedgerKind in core/store/ledger.h.
    method     TEXT NOT NULL, -- With `balance`, the row moves the account's balance.
    account_id BIGINT NOT NULL REFERENCES accounts (id),
    order_ref  BIGINT,
    amount     BIGINT NOT NULL CHECK (amount > 0),
    once       TEXT UNIQUE
);
CREATE INDEX ledger_by_account ON ledger (account_id, id);
CREATE INDEX ledger_by_order ON ledger (order_ref) WHERE order_ref IS NOT NULL;

-- Requests that came with an Idempotency-Key, other than buys.
CREATE TABLE request_keys (
    scope     TEXT NOT NULL,
    key_hash  BIGINT NOT NULL,
    meaning   TEXT NOT NULL, -- What the body asked for.
    PRIMARY KEY (scope, key_hash)
);

CREATE TABLE codes (
    id            AUTO_KEY,
    sale_id       BIGINT NOT NULL REFERENCES sales (id),
    option_number BIGINT NOT NULL,
    code          TEXT NOT NULL,
    order_ref     BIGINT,
    UNIQUE (sale_id, code)
);
CREATE INDEX codes_unused ON codes (sale_id, option_number, id) WHERE order_ref IS NULL;
CREATE INDEX codes_by_order ON codes (order_ref) WHERE order_ref IS NOT NULL;

-- An account's newest address is the one that it is offered again.
CREATE TABLE addresses (
    order_ref   BIGINT PRIMARY KEY,
    account_id  BIGINT NOT NULL REFERENCES accounts (id),
    set_at      BIGINT NOT NULL,
    recipient   TEXT NOT NULL,
    phone       TEXT NOT NULL,
    country     TEXT NOT NULL,
    address     TEXT NOT NULL,
    region      TEXT,
    city        TEXT,
    postcode    TEXT,
    phone_key   TEXT NOT NULL, -- These two are equal however the same thing was typed.
    address_key TEXT NOT NULL
);
CREATE INDEX addresses_by_account ON addresses (account_id, set_at);

CREATE TABLE shipments (
    order_ref BIGINT PRIMARY KEY,
    carrier   TEXT NOT NULL,
    tracking  TEXT NOT NULL
);

CREATE TABLE actions (
    id       AUTO_KEY,
    at       BIGINT NOT NULL,
    actor_id BIGINT NOT NULL REFERENCES accounts (id),
    action   TEXT NOT NULL,
    target   TEXT NOT NULL,
    detail   TEXT NOT NULL
);
