-- One row for each term of each description. See core/store/descriptions.h.
CREATE TABLE description_terms (entry BIGINT PRIMARY KEY);

-- Products of an earlier format, whose terms the worker has yet to add.
CREATE TABLE descriptions_to_index (product_id BIGINT PRIMARY KEY);
INSERT INTO descriptions_to_index (product_id) SELECT id FROM products WHERE description <> '';

-- Set if another account had this phone or place in the same sale first. Of any two that share
-- one, the later has it, so a search for them starts from these few.
ALTER TABLE addresses ADD COLUMN repeats BIGINT NOT NULL DEFAULT 0;
UPDATE addresses SET repeats = 1
WHERE EXISTS (
    SELECT 1 FROM addresses d WHERE d.order_ref / 100000000 = addresses.order_ref / 100000000
        AND d.phone_key = addresses.phone_key AND d.account_id < addresses.account_id
) OR EXISTS (
    SELECT 1 FROM addresses d WHERE d.order_ref / 100000000 = addresses.order_ref / 100000000
        AND d.address_key = addresses.address_key AND d.account_id < addresses.account_id
);
CREATE INDEX addresses_repeated ON addresses (order_ref) WHERE repeats = 1;
