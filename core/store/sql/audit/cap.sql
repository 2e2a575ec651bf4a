-- The + 0 keeps off the buyers' index, which would jump about the table. Sorting is quicker.
SELECT 'sale ' || sale_id || ': account ' || buyer || ' holds ' || units
    || ', over the cap of ' || per_buyer AS difference
FROM (
    SELECT sale_id, buyer_id + 0 AS buyer, SUM(quantity) AS units FROM orders WHERE holds = 1
    GROUP BY sale_id, buyer_id + 0 HAVING SUM(quantity) > 1
) held
JOIN sales ON sales.id = sale_id
WHERE units > per_buyer
