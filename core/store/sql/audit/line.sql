-- Nobody waits twice or behind the head of the line, and exactly those served have their order.
SELECT 'sale ' || sale_id || ': account ' || buyer_id || ' waits in line ' || COUNT(*) || ' times'
    AS difference
FROM entrants WHERE state = 'waiting'
GROUP BY buyer_id, sale_id
HAVING COUNT(*) > 1
UNION ALL
SELECT 'sale ' || e.sale_id || ': account ' || e.buyer_id || ' is ' || e.state
    || ' in the line, which does not fit its order or its place'
FROM entrants e
JOIN options p ON p.sale_id = e.sale_id AND p.number = e.option_number
LEFT JOIN orders o ON o.ref = e.ref
WHERE (e.state = 'served') <> (o.ref IS NOT NULL) OR o.buyer_id <> e.buyer_id
    OR o.quantity > e.quantity OR e.state = 'waiting' AND e.place <= line_served
UNION ALL
SELECT 'sale ' || sale_id || ', option ' || number || ': the stock is ' || stock || ', but '
    || held || ' are held and ' || reserved || ' reserved for the line'
FROM options WHERE reserved < 0 OR reserved > 0 AND held + reserved > stock
