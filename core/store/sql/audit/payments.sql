-- An order that was paid was paid once, in full, and no more was given back, or is owed, than that.
SELECT 'order ' || id || ' is ' || state || ' with a total of ' || total || ' and ' || refunded
    || ' refunded; the ledger has ' || COALESCE(paid, 0) || ' paid and ' || COALESCE(given_back, 0)
    || ' refunded, and providers owe ' || COALESCE(owed, 0) AS difference
FROM orders
LEFT JOIN (
    SELECT order_ref, SUM(CASE kind WHEN 'payment' THEN amount ELSE 0 END) AS paid,
        SUM(CASE kind WHEN 'refund' THEN amount WHEN 'refund_undone' THEN -amount ELSE 0 END)
            AS given_back
    FROM ledger WHERE order_ref IS NOT NULL GROUP BY order_ref
) summed ON summed.order_ref = ref
LEFT JOIN (
    SELECT order_ref, SUM(r.amount) AS owed
    FROM refunds r JOIN checkouts c ON c.id = checkout_id
    WHERE stray = 0 AND r.state IN ('pending', 'failed') GROUP BY order_ref
) unsettled ON unsettled.order_ref = ref
WHERE COALESCE(paid, 0) <> CASE WHEN state IN ('unpaid', 'failed', 'cancelled', 'expired') THEN 0 ELSE total END
    OR COALESCE(given_back, 0) + COALESCE(owed, 0) <> refunded OR refunded > COALESCE(paid, 0)
    OR state IN ('refunding', 'refunded') AND refunded <> total
    OR state = 'refunding' AND owed IS NULL
UNION ALL
SELECT 'ledger row ' || ledger.id || ' belongs to no order of account ' || account_id
FROM ledger LEFT JOIN orders ON ref = order_ref AND buyer_id = account_id
WHERE kind <> 'credit' AND ref IS NULL
