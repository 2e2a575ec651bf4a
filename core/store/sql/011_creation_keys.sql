-- The product or sale that the request made, for the reply to a retry.
ALTER TABLE request_keys ADD COLUMN made_id BIGINT;
