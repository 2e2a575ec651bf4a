ALTER TABLE orders ADD COLUMN checkouts BIGINT NOT NULL DEFAULT 0; -- How many it has had.
ALTER TABLE orders ADD COLUMN waited_ms BIGINT NOT NULL DEFAULT 0; -- Added to the time to pay.
ALTER TABLE orders ADD COLUMN on_hold BIGINT NOT NULL DEFAULT 0;   -- It must not be shipped.
CREATE INDEX orders_on_hold ON orders (ref) WHERE on_hold = 1;

-- Each is one try at paying an order with a provider. See core/shop/payment.h.
CREATE TABLE checkouts (
    id             AUTO_KEY,
    order_ref      BIGINT NOT NULL,
    provider       TEXT NOT NULL,
    style          TEXT NOT NULL,
    number         TEXT NOT NULL UNIQUE,
    amount         BIGINT NOT NULL,
    state          TEXT NOT NULL,
    failure        TEXT,
    payer_address  TEXT,
    sign_in_code   TEXT,
    payer          TEXT,
    parameters     TEXT,
    provider_id    TEXT,
    target         TEXT,
    transaction_id TEXT,
    stray          BIGINT NOT NULL DEFAULT 0,
    unsure         BIGINT NOT NULL DEFAULT 0,
    changed_at     BIGINT NOT NULL,
    checked_at     BIGINT NOT NULL DEFAULT 0,
    UNIQUE (provider, provider_id),
    UNIQUE (provider, transaction_id)
);
CREATE INDEX checkouts_by_order ON checkouts (order_ref, id);

-- When each provider last answered a call: the sign that its queue moves.
CREATE TABLE providers (name TEXT PRIMARY KEY, answered_at BIGINT NOT NULL);

CREATE TABLE refunds (
    id          AUTO_KEY,
    checkout_id BIGINT NOT NULL REFERENCES checkouts (id),
    number      TEXT NOT NULL,
    amount      BIGINT NOT NULL CHECK (amount > 0),
    state       TEXT NOT NULL,
    provider_id TEXT,
    round       BIGINT NOT NULL DEFAULT 0,
    unsure      BIGINT NOT NULL DEFAULT 0,
    sent_at     BIGINT
);
CREATE INDEX refunds_by_checkout ON refunds (checkout_id);

CREATE TABLE disputes (
    id          AUTO_KEY,
    checkout_id BIGINT NOT NULL REFERENCES checkouts (id),
    provider_id TEXT NOT NULL,
    amount      BIGINT NOT NULL,
    state       TEXT NOT NULL, -- open, won or lost
    UNIQUE (checkout_id, provider_id)
);

-- Refunds and disputes that were reported before their payment was, kept until it is.
CREATE TABLE early_reports (
    id             AUTO_KEY,
    at             BIGINT NOT NULL,
    transaction_id TEXT NOT NULL,
    topic          BIGINT NOT NULL,
    status         BIGINT NOT NULL,
    number         TEXT,
    provider_id    TEXT,
    amount         BIGINT NOT NULL
);
CREATE INDEX early_reports_by_transaction ON early_reports (transaction_id);
CREATE INDEX early_reports_by_time ON early_reports (at);
