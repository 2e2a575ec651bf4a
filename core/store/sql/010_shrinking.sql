-- A sale that has been closed for a day keeps only its own hash in Redis.
ALTER TABLE sales ADD COLUMN shrunk BIGINT NOT NULL DEFAULT 0;
CREATE INDEX sales_to_shrink ON sales (closes_at) WHERE shrunk = 0 AND closes_at IS NOT NULL;

-- Keys of an earlier format have no time, and are kept.
ALTER TABLE request_keys ADD COLUMN used_at BIGINT;
CREATE INDEX request_keys_by_time ON request_keys (used_at);
