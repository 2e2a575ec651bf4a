// The API's replies, as docs/openapi.yaml describes them. Only the type checker reads this file.

/**
 * @template T
 * @typedef {{items: T[], next: string | null}} Page
 */

/**
 * @typedef {object} Shop
 * @property {string} name
 * @property {string | null} logo
 * @property {string} colour
 * @property {string} footer
 * @property {string} currency
 * @property {number} currency_digits
 * @property {boolean} sign_up
 * @property {boolean} mail
 * @property {number | null} sign_up_work_bits
 * @property {string[]} payment_methods
 */

/**
 * @typedef {object} Account
 * @property {string} id
 * @property {string} name
 * @property {"buyer" | "merchant" | "admin"} role
 * @property {number} balance
 * @property {string | null} subject
 * @property {boolean} banned
 * @property {string | null} [email]
 * @property {string | null} [pending_email]
 * @property {"en" | "zh"} [language] of mails
 * @property {Address | null} [address]
 */

/**
 * @typedef {object} Address
 * @property {string} recipient
 * @property {string} phone
 * @property {string} country
 * @property {string} address
 * @property {string} [region]
 * @property {string} [city]
 * @property {string} [postcode]
 */

/** @typedef {{opens_at: string | null, closes_at: string | null}} SaleWindow */

/**
 * @typedef {object} ProductCard
 * @property {string} id
 * @property {string} name
 * @property {boolean} listed
 * @property {string | null} picture
 * @property {(SaleWindow & {id: string, price: number, list_price: number | null}) | null} sale
 */

/**
 * @typedef {object} Product
 * @property {string} id
 * @property {string} name
 * @property {boolean} listed
 * @property {string} description
 * @property {string} description_html
 * @property {string[]} pictures
 * @property {Sale[]} sales
 */

/**
 * @typedef {object} Gates
 * @property {boolean} invite_only
 * @property {boolean} email_required
 * @property {number | null} work_bits
 * @property {number | null} min_account_age_s
 */

/**
 * @typedef {object} Draw
 * @property {"entering" | "frozen" | "listed" | "drawn"} state
 * @property {string} commitment
 * @property {string | null} public_source
 */

/**
 * @typedef {object} DrawRecord
 * @property {string} sale_id
 * @property {string} commitment
 * @property {string | null} public_source
 * @property {string | null} public_value
 * @property {string | null} secret
 * @property {string | null} tickets_hash
 * @property {string[] | null} tickets
 * @property {string[] | null} order
 */

/** @typedef {{length: number, served: number, can_move: boolean}} Line */

/**
 * @typedef {object} Place
 * @property {"queued" | "entered" | "waiting" | "won" | "over" | "left"} state
 * @property {string} ticket
 * @property {string} option
 * @property {number} quantity
 * @property {number | null} place
 * @property {number | null} ahead
 * @property {string | null} order_id
 */

/** @typedef {SaleTerms & Gates & {draw: Draw | null}} Sale */
/** @typedef {SaleStanding & Gates & {draw: Draw | null}} SaleStatus */

/**
 * @typedef {object} SaleTerms
 * @property {string} id
 * @property {string} product_id
 * @property {string} product_name
 * @property {string} mode
 * @property {number} price
 * @property {number | null} list_price
 * @property {number | null} per_buyer
 * @property {string | null} opens_at
 * @property {string | null} closes_at
 * @property {boolean} paused
 * @property {number} pay_within_s
 * @property {number} shipping_fee
 * @property {string[]} countries
 * @property {boolean} address_required
 * @property {boolean} charge_balance
 * @property {boolean} digital
 * @property {boolean} uses_codes
 * @property {{id: string, label: string, stock: number}[]} options
 */

/**
 * @typedef {object} SaleStanding
 * @property {string} id
 * @property {string} product_id
 * @property {string} mode
 * @property {"upcoming" | "open" | "paused" | "all_held" | "sold_out" | "closed"} state
 * @property {number} available
 * @property {{id: string, label: string, available: number, line: Line | null}[]} options
 * @property {string | null} opens_at
 * @property {string | null} closes_at
 * @property {number} poll_after_ms
 */

/**
 * @typedef {object} Figures
 * @property {number} free
 * @property {number} queued
 * @property {number} unpaid
 * @property {number} paid
 * @property {number} orders
 * @property {Record<string, number>} refusals
 * @property {number} queue_age_ms
 * @property {number} takings
 */

/**
 * A queued or lost claim has little more than its id and state.
 * @typedef {object} Order
 * @property {string} id
 * @property {string} state
 * @property {number | null} quantity
 * @property {number | null} total
 * @property {string | null} pay_by
 * @property {string} [sale_id]
 * @property {string} [product_name]
 * @property {string} [option_label]
 * @property {number} [price]
 * @property {number} [shipping_fee]
 * @property {number} [refunded]
 * @property {boolean} [on_hold]
 * @property {boolean} [digital]
 * @property {boolean} [address_required]
 * @property {string} [created_at]
 * @property {{id: string, name: string, subject: string | null}} [buyer]
 * @property {string[]} [countries]
 * @property {Address | null} [address]
 * @property {{carrier: string, tracking: string} | null} [shipment]
 * @property {string[]} [codes]
 * @property {OrderEvent[]} [history]
 */

/** @typedef {{at: string, event: string, note: string | null, amount: number | null}} OrderEvent */

export {};
