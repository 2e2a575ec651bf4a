-- One narrow row for each product that is not deleted. Searching reads these, and no description.
CREATE TABLE listings (
    id          BIGINT PRIMARY KEY REFERENCES products (id),
    merchant_id BIGINT NOT NULL,
    listed      BIGINT NOT NULL,
    name_key    TEXT NOT NULL -- The folded name.
);
CREATE INDEX listings_by_merchant ON listings (merchant_id, id);

-- Finds the sales that have not closed, however many have.
CREATE INDEX sales_by_closing ON sales (product_id, COALESCE(closes_at, 9000000000000000));

-- The record of each picture. The files that nginx serves are copies.
CREATE TABLE pictures (
    name   TEXT PRIMARY KEY,
    base64 TEXT NOT NULL
);

CREATE TABLE product_pictures (
    id         AUTO_KEY,
    product_id BIGINT NOT NULL REFERENCES products (id),
    name       TEXT NOT NULL REFERENCES pictures (name),
    UNIQUE (product_id, name)
);
CREATE INDEX product_pictures_by_name ON product_pictures (name);

-- One row.
CREATE TABLE storefront (
    name    TEXT NOT NULL,
    logo    TEXT REFERENCES pictures (name),
    colour  TEXT NOT NULL,
    footer  TEXT NOT NULL,
    terms   TEXT NOT NULL,
    privacy TEXT NOT NULL
);
INSERT INTO storefront (name, colour, footer, terms, privacy) VALUES ('seckill', '#d92d20', '', '', '');
