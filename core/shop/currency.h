#pragma once

/* Digits after the decimal point in an ISO 4217 currency, or -1 if `code` is not one. */
int currency_digits(const char *code);
