SELECT 'sale ' || sale_id || ': the count of ' || state || ' orders is off by ' || SUM(orders)
    || ', their units by ' || SUM(units) || ' and their amount by ' || SUM(amount) AS difference
FROM (
    SELECT sale_id, state, orders, units, amount FROM tallies WHERE sale_id > 0
    UNION ALL
    SELECT sale_id, state, -1, -quantity, CASE WHEN paid_with IS NULL THEN 0 ELSE refunded - total END
    FROM orders
) both_sides
GROUP BY sale_id, state
HAVING SUM(orders) <> 0 OR SUM(units) <> 0 OR SUM(amount) <> 0
