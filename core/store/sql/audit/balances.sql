SELECT 'account ' || id || ' has a balance of ' || balance || ', and its ledger adds up to '
    || COALESCE(total, 0) AS difference
FROM accounts
LEFT JOIN (
    SELECT account_id, SUM(CASE kind WHEN 'payment' THEN -amount ELSE amount END) AS total
    FROM ledger WHERE method = 'balance' GROUP BY account_id
) summed ON account_id = id
WHERE balance <> COALESCE(total, 0) OR balance < 0
