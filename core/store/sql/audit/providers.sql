-- The ledger has what the providers have confirmed, for each order, provider and kind of movement.
SELECT 'order ' || COALESCE(orders.id, '?') || ': the ledger''s ' || kind || ' rows for ' || method
    || ' are off by ' || SUM(amount) || ' from what the provider confirmed' AS difference
FROM (
    SELECT order_ref, method, REPLACE(REPLACE(kind, '_undone', ''), '_ended', '') AS kind,
        CASE WHEN kind IN ('refund_undone', 'stray_refund_undone', 'dispute_ended') THEN -amount
            ELSE amount END AS amount
    FROM ledger WHERE method <> 'balance'
    UNION ALL
    SELECT order_ref, provider, CASE stray WHEN 1 THEN 'stray' ELSE 'payment' END, -amount
    FROM checkouts WHERE state = 'paid'
    UNION ALL
    SELECT order_ref, provider, CASE stray WHEN 1 THEN 'stray_refund' ELSE 'refund' END, -r.amount
    FROM refunds r JOIN checkouts c ON c.id = checkout_id WHERE r.state = 'succeeded'
    UNION ALL
    SELECT order_ref, provider, 'dispute', -d.amount
    FROM disputes d JOIN checkouts c ON c.id = checkout_id WHERE d.state = 'open'
) both_sides
LEFT JOIN orders ON ref = order_ref
GROUP BY orders.id, method, kind
HAVING SUM(amount) <> 0
UNION ALL
SELECT 'checkout ' || number || ' paid for nothing, and is not being refunded in full'
FROM checkouts c
WHERE stray = 1 AND amount <> (
    SELECT COALESCE(SUM(amount), 0) FROM refunds WHERE checkout_id = c.id AND state <> 'void')
UNION ALL
SELECT kind || ' ' || number || ' is ' || state || ', and nothing in the outbox follows it up'
FROM (
    SELECT 'checkout' AS kind, id, number, state FROM checkouts WHERE state NOT IN ('closed', 'paid')
    UNION ALL
    SELECT 'refund', id, number, state FROM refunds WHERE state IN ('pending', 'failed')
) live
WHERE NOT EXISTS (SELECT 1 FROM outbox WHERE outbox.kind = live.kind AND subject = live.id)
