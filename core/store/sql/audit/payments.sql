-- An order that was paid was paid once, in full, and no more was given back than that.
SELECT 'order ' || id || ' is ' || state || ' with a total of ' || total || ' and ' || refunded
    || ' refunded; the ledger has ' || COALESCE(paid, 0) || ' paid and ' || COALESCE(given_back, 0)
    || ' refunded' AS difference
FROM orders
LEFT JOIN (
    SELECT order_ref, SUM(CASE kind WHEN 'payment' THEN amount ELSE 0 END) AS paid,
        SUM(CASE kind WHEN 'refund' THEN amount ELSE 0 END) AS given_back
    FROM ledger WHERE order_ref IS NOT NULL GROUP BY order_ref
) summed ON order_ref = ref
WHERE COALESCE(paid, 0) <> CASE WHEN state IN ('unpaid', 'failed', 'cancelled', 'expired') THEN 0 ELSE total END
    OR COALESCE(given_back, 0) <> refunded OR refunded > COALESCE(paid, 0)
    OR state = 'refunded' AND refunded <> total
UNION ALL
SELECT 'ledger row ' || ledger.id || ' belongs to no order of account ' || account_id
FROM ledger LEFT JOIN orders ON ref = order_ref AND buyer_id = account_id
WHERE kind <> 'credit' AND ref IS NULL
