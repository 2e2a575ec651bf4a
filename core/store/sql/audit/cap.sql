SELECT 'sale ' || sale_id || ': account ' || buyer_id || ' holds ' || SUM(quantity)
    || ', over the cap of ' || per_buyer AS difference
FROM orders JOIN sales ON sales.id = sale_id
WHERE holds = 1 AND per_buyer IS NOT NULL
GROUP BY buyer_id, sale_id, per_buyer
HAVING SUM(quantity) > per_buyer
