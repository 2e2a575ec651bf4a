-- Claims that a buyer was told have failed, while a worker might still have held them.
CREATE TABLE lost_claims (
    ref        BIGINT NOT NULL,
    claimed_at BIGINT NOT NULL,
    PRIMARY KEY (ref, claimed_at)
);
