-- No oversell, and an option's running counts are those of its orders.
SELECT 'sale ' || options.sale_id || ', option ' || number || ': the stock is ' || stock
    || ', and orders hold ' || COALESCE(units, 0) || ' (' || COALESCE(units_unpaid, 0) || ' unpaid)'
    || ', recorded as ' || held || ' (' || unpaid || ' unpaid)' AS difference
FROM options
LEFT JOIN (
    SELECT sale_id, option_number, SUM(quantity * holds) AS units,
        SUM(CASE state WHEN 'unpaid' THEN quantity ELSE 0 END) AS units_unpaid
    FROM orders GROUP BY sale_id, option_number
) counted ON counted.sale_id = options.sale_id AND option_number = number
WHERE COALESCE(units, 0) > stock OR COALESCE(units, 0) <> held OR COALESCE(units_unpaid, 0) <> unpaid
