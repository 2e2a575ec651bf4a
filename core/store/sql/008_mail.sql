-- Only a confirmed address is in `email`. Its key is the same for each spelling of one mailbox.
ALTER TABLE accounts ADD COLUMN email TEXT;
ALTER TABLE accounts ADD COLUMN email_key BIGINT;
CREATE UNIQUE INDEX accounts_by_email ON accounts (email_key) WHERE email_key IS NOT NULL;

ALTER TABLE accounts ADD COLUMN pending_email TEXT;
ALTER TABLE accounts ADD COLUMN pending_since BIGINT;

-- How mails are written.
ALTER TABLE accounts ADD COLUMN language TEXT;
ALTER TABLE accounts ADD COLUMN utc_offset_min BIGINT;

ALTER TABLE sales ADD COLUMN email_required BIGINT NOT NULL DEFAULT 0;
