-- The folded name, also of the accounts that nobody signs in to by name.
ALTER TABLE accounts ADD COLUMN search_key TEXT NOT NULL DEFAULT '';
UPDATE accounts SET search_key = COALESCE(name_key, name);
CREATE INDEX accounts_by_search_key ON accounts (search_key, id);

-- The last networks from which an account's password was given, each as a keyed hash.
CREATE TABLE known_networks (
    account_id BIGINT NOT NULL REFERENCES accounts (id),
    network    BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (account_id, network)
);

CREATE TABLE api_keys (
    id         AUTO_KEY,
    name       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

-- For finding a sale's winners who share a phone or an address. The quotient is the sale's id.
CREATE INDEX addresses_by_phone ON addresses ((order_ref / 100000000), phone_key, account_id);
CREATE INDEX addresses_by_place ON addresses ((order_ref / 100000000), address_key, account_id);
