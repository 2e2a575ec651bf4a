SELECT 'order ' || o.id || ' is ' || state || ' for ' || quantity || ' units, and has '
    || COALESCE(given, 0) || ' codes' AS difference
FROM sales s
JOIN orders o ON o.ref > s.id * 100000000 AND o.ref < (s.id + 1) * 100000000
LEFT JOIN (
    SELECT order_ref, COUNT(*) AS given FROM codes WHERE order_ref IS NOT NULL GROUP BY order_ref
) counted ON order_ref = o.ref
WHERE uses_codes = 1 AND COALESCE(given, 0) <> CASE WHEN paid_with IS NULL THEN 0 ELSE quantity END
