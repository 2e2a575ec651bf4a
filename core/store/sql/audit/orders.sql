-- Each order is of a real option, at its sale's price, and holds units as its state demands.
SELECT 'order ' || o.id || ' (' || state || ', quantity ' || quantity || ', total ' || total
    || ', holds ' || holds || ') does not fit its sale, its buyer or its state' AS difference
FROM orders o
LEFT JOIN sales s ON s.id = o.sale_id
LEFT JOIN options p ON p.sale_id = o.sale_id AND p.number = option_number
WHERE p.number IS NULL OR quantity < 1 OR total <> price * quantity + shipping_fee
    OR buyer_id IN (SELECT buyer_id FROM orders LEFT JOIN accounts a ON a.id = buyer_id WHERE a.id IS NULL)
    OR NOT (holds = 1 AND state IN ('unpaid', 'paid', 'shipped', 'received', 'return_requested')
        OR holds = 0 AND state IN ('failed', 'cancelled', 'expired')
        OR state IN ('refunding', 'refunded'))
