-- Times are milliseconds since 1970, money is minor units, and a flag is 0 or 1.

CREATE TABLE format (version BIGINT NOT NULL, currency TEXT, secret TEXT);
INSERT INTO format (version) VALUES (0);

CREATE TABLE accounts (
    id            AUTO_KEY,
    name          TEXT NOT NULL,
    name_key      TEXT UNIQUE,   -- The folded name; NULL where nobody signs in by name.
    password_hash TEXT,
    subject       TEXT,          -- The account's id on the site that it came from.
    role          TEXT NOT NULL,
    banned        BIGINT NOT NULL DEFAULT 0,
    balance       BIGINT NOT NULL DEFAULT 0 CHECK (balance >= 0),
    generation    BIGINT NOT NULL DEFAULT 0,
    created_at    BIGINT NOT NULL
);
CREATE UNIQUE INDEX accounts_by_subject ON accounts (subject) WHERE subject IS NOT NULL;

-- One token, all of an account's, or those of a range of accounts. See core/shop/revoked.h.
CREATE TABLE revocations (
    id         AUTO_KEY,
    account_id BIGINT NOT NULL,
    nonce      BIGINT NOT NULL,
    generation BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX revocations_by_nonce ON revocations (nonce);
CREATE INDEX revocations_by_expiry ON revocations (expires_at);

CREATE TABLE products (
    id          AUTO_KEY,
    merchant_id BIGINT NOT NULL REFERENCES accounts (id),
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    listed      BIGINT NOT NULL DEFAULT 1,
    deleted     BIGINT NOT NULL DEFAULT 0,
    created_at  BIGINT NOT NULL
);
CREATE INDEX products_by_merchant ON products (merchant_id, id);

CREATE TABLE sales (
    id                BIGINT PRIMARY KEY,
    product_id        BIGINT NOT NULL REFERENCES products (id),
    mode              TEXT NOT NULL,
    price             BIGINT NOT NULL,
    list_price        BIGINT,
    shipping_fee      BIGINT NOT NULL,
    per_buyer         BIGINT,
    pay_within_s      BIGINT NOT NULL,
    opens_at          BIGINT,
    closes_at         BIGINT,
    paused            BIGINT NOT NULL DEFAULT 0,
    countries         TEXT,
    address_required  BIGINT NOT NULL,
    charge_balance    BIGINT NOT NULL,
    digital           BIGINT NOT NULL,
    uses_codes        BIGINT NOT NULL,
    created_at        BIGINT NOT NULL,
    epoch             BIGINT NOT NULL DEFAULT 1,
    last_claim        BIGINT NOT NULL DEFAULT 0,
    last_claim_at     BIGINT NOT NULL DEFAULT 0,
    effects_issued    BIGINT NOT NULL DEFAULT 0,
    effects_delivered BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX sales_by_product ON sales (product_id, id);

CREATE TABLE options (
    sale_id BIGINT NOT NULL REFERENCES sales (id),
    number  BIGINT NOT NULL,
    label   TEXT NOT NULL,
    stock   BIGINT NOT NULL,
    held    BIGINT NOT NULL DEFAULT 0,
    unpaid  BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (sale_id, number)
);

-- Written at the pace of a rush: no foreign keys, and as few indexes as the lists need.
CREATE TABLE orders (
    ref           BIGINT PRIMARY KEY, -- sale_id * 10^8 + the claim's number
    id            TEXT NOT NULL,
    sale_id       BIGINT NOT NULL,
    buyer_id      BIGINT NOT NULL,
    merchant_id   BIGINT NOT NULL,
    option_number BIGINT NOT NULL,
    quantity      BIGINT NOT NULL,
    total         BIGINT NOT NULL,
    refunded      BIGINT NOT NULL DEFAULT 0,
    product_name  TEXT NOT NULL,
    digital       BIGINT NOT NULL,
    key_hash      BIGINT NOT NULL,
    state         TEXT NOT NULL,
    returned_from TEXT,
    holds         BIGINT NOT NULL,
    paid_with     TEXT,
    claimed_at    BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    due_at        BIGINT
);
CREATE INDEX orders_by_buyer ON orders (buyer_id, sale_id);
CREATE INDEX orders_by_merchant ON orders (merchant_id, state, created_at, ref);
CREATE INDEX orders_by_state ON orders (state, ref);
CREATE INDEX orders_to_ship ON orders (merchant_id, ref) WHERE state = 'paid' AND digital = 0;
CREATE INDEX orders_by_due_time ON orders (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE order_events (
    id        AUTO_KEY,
    order_ref BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    event     TEXT NOT NULL, -- The state entered, or a happening that changed none.
    note      TEXT,
    amount    BIGINT
);
CREATE INDEX order_events_by_order ON order_events (order_ref, id);

-- Running counts of orders, so that no dashboard counts rows. Sale 0 is all of a merchant's.
CREATE TABLE tallies (
    sale_id     BIGINT NOT NULL,
    merchant_id BIGINT NOT NULL,
    state       TEXT NOT NULL,
    digital     BIGINT NOT NULL,
    orders      BIGINT NOT NULL,
    units       BIGINT NOT NULL,
    amount      BIGINT NOT NULL, -- Payments less refunds; kept for single sales only.
    PRIMARY KEY (sale_id, merchant_id, state, digital)
);

-- The outbox for Redis: differences to an option's free and unpaid units and a buyer's holding.
CREATE TABLE effects (
    sale_id       BIGINT NOT NULL,
    number        BIGINT NOT NULL,
    option_number BIGINT NOT NULL,
    buyer_id      BIGINT NOT NULL,
    free          BIGINT NOT NULL,
    unpaid        BIGINT NOT NULL,
    held          BIGINT NOT NULL,
    PRIMARY KEY (sale_id, number)
);

CREATE TABLE unreadable_entries (
    id         AUTO_KEY,
    product_id BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    hex        TEXT NOT NULL
);
