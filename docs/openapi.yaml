openapi: 3.1.0
info:
  title: seckill
  version: "1.0"
  license: {name: MIT, identifier: MIT}
  description: |
    JSON in and out. Ids are strings, money is an integer of minor units, and times are RFC 3339 with an
    offset. A field that a reply has no value for is null. Lists are newest first, 50 to a page.
    Uploads are raw bodies. Every error is an RFC 9457 problem with a `code` and a `detail`.

    `x-access` names who may call a route. `owner` is the buyer of the order, and `merchant` is the
    merchant of the product; anybody else's id reads as `not_found`. An admin may do all that a merchant may.
    A request that carries the cookie and is not a GET needs an `Origin` equal to the shop's own.
security: [{bearer: []}, {cookie: []}]

paths:
  /api/time:
    get:
      summary: The server's clock. Never cached.
      x-access: anyone
      responses:
        "200": {description: "Now, with milliseconds", content: {application/json: {schema: {properties: {now: {$ref: "#/components/schemas/Time"}}}}}}
  /api/health:
    get:
      summary: Whether the process answers. It asks neither SQL nor Redis.
      x-access: anyone
      responses:
        "200": {description: Alive, content: {application/json: {schema: {properties: {alive: {const: true}}}}}}
  /api/ready:
    get:
      summary: Whether SQL answers, and Redis holds all that buying needs.
      x-access: anyone
      responses:
        "200": {description: Ready, content: {application/json: {schema: {properties: {ready: {const: true}}}}}}
        "503": {$ref: "#/components/responses/Problem"}
  /api/metrics:
    get:
      summary: The whole shop's metrics. The bearer token must be the setting `metrics.token`, or an admin's.
      x-access: anyone
      security: [{bearer: []}]
      responses:
        "200": {description: Prometheus text format, content: {text/plain: {schema: {type: string}}}}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
  /api/shop:
    get:
      summary: The shop's look and abilities. Cached for 1 s.
      x-access: anyone
      responses:
        "200": {description: The shop, content: {application/json: {schema: {$ref: "#/components/schemas/Shop"}}}}
    patch:
      summary: Change the shop's look and legal texts.
      x-access: admin
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ShopTexts"}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/shop/legal:
    get:
      summary: The terms and the privacy text, as sanitised HTML.
      x-access: anyone
      responses:
        "200": {description: Empty strings until set, content: {application/json: {schema: {properties: {terms_html: {type: string}, privacy_html: {type: string}}}}}}
  /api/shop/logo:
    put:
      summary: Set the logo.
      x-access: admin
      requestBody: {$ref: "#/components/requestBodies/Picture"}
      responses: {"200": {$ref: "#/components/responses/Picture"}, default: {$ref: "#/components/responses/Problem"}}
    delete:
      summary: Remove the logo.
      x-access: admin
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}

  /api/accounts:
    post:
      summary: Sign up as a buyer. `forbidden` where sign-up is turned off.
      description: Names that differ only in case or Unicode form are one name (`name_taken`).
      x-access: anyone
      requestBody:
        content: {application/json: {schema: {required: [name, password], properties: {name: {type: string, minLength: 1, maxLength: 64}, password: {$ref: "#/components/schemas/Password"}, proof: {$ref: "#/components/schemas/Proof"}}}}}
      responses: {"201": {$ref: "#/components/responses/Created"}, default: {$ref: "#/components/responses/Problem"}}
  /api/accounts/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    patch:
      summary: Change a role, ban or unban. Ends the account's sessions. Refused on one's own account.
      description: The role of another site's user cannot change (`wrong_state`).
      x-access: admin
      requestBody: {content: {application/json: {schema: {properties: {role: {$ref: "#/components/schemas/Role"}, banned: {type: boolean}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
    delete:
      summary: Anonymise an account. Its name, password, subject and addresses go; its orders and ledger stay. Refused on one's own account.
      x-access: admin
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/accounts/{id}/password:
    parameters: [{$ref: "#/components/parameters/id"}]
    put:
      summary: Reset a password. Ends the account's sessions.
      description: Refused on one's own account (`forbidden`), and for another site's user (`wrong_state`).
      x-access: admin
      requestBody: {content: {application/json: {schema: {required: [password], properties: {password: {$ref: "#/components/schemas/Password"}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/accounts/{id}/credits:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Add to a balance.
      x-access: admin
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody: {content: {application/json: {schema: {required: [amount], properties: {amount: {$ref: "#/components/schemas/Money", minimum: 1}}}}}}
      responses:
        "200": {description: The new balance, content: {application/json: {schema: {properties: {balance: {type: integer}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/sessions:
    post:
      summary: Sign in for `shop.session_s`, 30 days by default. Also sets the cookie.
      description: After 10 wrong passwords in 15 minutes, `rate_limited`. A `device` cookie marks a browser that has signed in before.
      x-access: anyone
      requestBody: {$ref: "#/components/requestBodies/Credentials"}
      responses: {"201": {$ref: "#/components/responses/Token"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sessions/external:
    post:
      summary: Find or create the buyer account of another site's user. The bearer token is an API key.
      x-access: api_key
      requestBody: {content: {application/json: {schema: {required: [subject], properties: {subject: {type: string, minLength: 1, maxLength: 200}}}}}}
      responses:
        "201":
          description: "`sign_in_url` is the shop's `/sign-in#token=TOKEN`; append `&next=PATH` to choose the page that follows."
          content: {application/json: {schema: {properties: {token: {type: string}, sign_in_url: {type: string}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/sessions/current:
    put:
      summary: Set the cookie to the bearer token of this request. The page behind `sign_in_url` calls it.
      x-access: signed_in
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
    delete:
      summary: End this token, and clear the cookie.
      x-access: signed_in
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/me:
    get:
      summary: The caller's account, with the delivery address last used.
      x-access: signed_in
      responses:
        "200": {description: The account, content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/me/password:
    put:
      summary: Change the password. Ends every session, and starts a new one. A wrong `current` is `forbidden`.
      x-access: signed_in
      requestBody: {content: {application/json: {schema: {required: [current, password], properties: {current: {type: string}, password: {$ref: "#/components/schemas/Password"}}}}}}
      responses: {"200": {$ref: "#/components/responses/Token"}, default: {$ref: "#/components/responses/Problem"}}
  /api/me/email:
    put:
      summary: Give a mail address, and have a link sent to it. A confirmed address stays until the link is used.
      description: "`wrong_state` where the shop sends no mail, `forbidden` for a wrong password, `rate_limited` past the limits of mail.md."
      x-access: signed_in
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/MailPreferences", required: [address], properties: {address: {$ref: "#/components/schemas/Email"}, password: {type: string, description: Needed if the account has one}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
    patch:
      summary: Change how mails are written.
      x-access: signed_in
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/MailPreferences"}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
    delete:
      summary: Remove the address, and any pending one. Removing a confirmed one ends every token but the fresh one.
      x-access: signed_in
      responses:
        "200": {description: Removed, content: {application/json: {schema: {properties: {token: {$ref: "#/components/schemas/FreshToken"}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/email/confirmations:
    post:
      summary: Confirm an address with the token of its link. A caller who is signed in to that account gets a fresh token.
      description: "`not_found` for a link that is wrong, used or expired. `name_taken` if another account has the mailbox."
      x-access: anyone
      requestBody: {content: {application/json: {schema: {required: [token], properties: {token: {type: string}}}}}}
      responses:
        "200": {description: Confirmed, content: {application/json: {schema: {properties: {address: {$ref: "#/components/schemas/Email"}, token: {$ref: "#/components/schemas/FreshToken"}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/email/resets:
    post:
      summary: Ask for a link that resets the password. The reply does not tell whether an account has the address.
      x-access: anyone
      requestBody: {content: {application/json: {schema: {required: [address], properties: {address: {$ref: "#/components/schemas/Email"}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/email/password:
    put:
      summary: Set a password with the token of a reset link. Ends every session, and starts a new one.
      description: "`not_found` for a link that is wrong, used or expired."
      x-access: anyone
      requestBody: {content: {application/json: {schema: {required: [token, password], properties: {token: {type: string}, password: {$ref: "#/components/schemas/Password"}}}}}}
      responses: {"200": {$ref: "#/components/responses/Token"}, default: {$ref: "#/components/responses/Problem"}}
  /api/me/ledger:
    get:
      summary: Every change of the caller's balance.
      x-access: signed_in
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {$ref: "#/components/schemas/LedgerEntry"}}}}}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/products:
    get:
      summary: The catalogue of listed products. The first page without `q` is cached for 1 s.
      description: Each word of `q` must be somewhere in the name, or a word of the description, in any letter case and width.
      x-access: anyone
      parameters: [{$ref: "#/components/parameters/q"}, {$ref: "#/components/parameters/cursor"}]
      responses: {"200": {$ref: "#/components/responses/Products"}, default: {$ref: "#/components/responses/Problem"}}
    post:
      summary: Publish a product. It is listed at once, unless `listed` is false.
      description: A retry with the same `Idempotency-Key` and the same bytes as its body gets the same id.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ProductFields", required: [name]}}}}
      responses: {"201": {$ref: "#/components/responses/Created"}, default: {$ref: "#/components/responses/Problem"}}
  /api/products/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: A product and its sales. Cached for 1 s, without `sale`.
      x-access: anyone
      parameters: [{$ref: "#/components/parameters/onlySale"}]
      responses: {"200": {$ref: "#/components/responses/Product"}, default: {$ref: "#/components/responses/Problem"}}
    patch:
      summary: Edit, list or unlist a product. An unlisted product leaves the catalogue; its links still work.
      x-access: merchant
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/ProductFields"}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
    delete:
      summary: Delete a product and close its sales. Its orders keep their name and price.
      x-access: merchant
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/products/{id}/pictures:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Add a picture, up to 10 (`limit_reached`). The first is the cover, and the same picture is kept once.
      x-access: merchant
      requestBody: {$ref: "#/components/requestBodies/Picture"}
      responses: {"201": {$ref: "#/components/responses/Picture"}, default: {$ref: "#/components/responses/Problem"}}
  /api/products/{id}/pictures/{name}:
    parameters: [{$ref: "#/components/parameters/id"}, {name: name, in: path, required: true, description: The last part of the picture's URL, schema: {type: string}}]
    delete:
      summary: Remove a picture.
      x-access: merchant
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/pictures/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      summary: A picture, from the database. nginx falls back to this for a `/pictures/NAME` that it lacks.
      x-access: anyone
      responses: {"200": {description: The picture, content: {image/webp: {}}}, default: {$ref: "#/components/responses/Problem"}}
  /api/products/{id}/sales:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Create a sale. It is in force when the reply arrives. Only its window, pause and stock change later.
      description: A retry with the same `Idempotency-Key` and the same bytes as its body gets the same id.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/NewSale"}}}}
      responses: {"201": {$ref: "#/components/responses/Created"}, default: {$ref: "#/components/responses/Problem"}}

  /api/sales/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: A sale's live status, at most 2 s old.
      x-access: anyone
      responses:
        "200": {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/SaleStatus"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      summary: Reschedule, pause or resume. A null time removes that end of the window.
      x-access: merchant
      requestBody:
        content:
          application/json:
            schema:
              properties:
                opens_at: {$ref: "#/components/schemas/Time"}
                closes_at: {$ref: "#/components/schemas/Time"}
                paused: {type: boolean}
                opens_in_s: {type: integer, minimum: 0, maximum: 86400, description: "In place of `opens_at`: counted on the server's clock"}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/close:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Close a sale now. Its unpaid orders can still be paid.
      x-access: merchant
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/stock:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Raise or lower stock. Only free units can be taken away (`not_enough_stock`).
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody:
        content: {application/json: {schema: {required: [change], properties: {change: {type: integer, minimum: -1000000000, maximum: 1000000000}, option: {$ref: "#/components/schemas/OptionId"}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/codes:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Add codes to a sale with `uses_codes`. Each new code is one more unit; a repeated one is skipped.
      x-access: merchant
      requestBody:
        content:
          application/json:
            schema:
              required: [codes]
              properties:
                codes: {type: array, minItems: 1, maxItems: 10000, items: {type: string, minLength: 1, maxLength: 200}}
                option: {$ref: "#/components/schemas/OptionId"}
      responses:
        "200": {description: The counts, content: {application/json: {schema: {properties: {added: {type: integer}, repeated: {type: integer}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/sales/{id}/qr:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: A QR code of the sale's page, `/sale?id=ID`.
      x-access: anyone
      responses: {"200": {description: The code, content: {image/svg+xml: {}}}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/orders:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Buy. The same buyer, sale and key get the same order again, until 24 h after the sale closes.
      x-access: buyer
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody:
        content: {application/json: {schema: {required: [quantity], properties: {quantity: {type: integer, minimum: 1, maximum: 100000}, option: {$ref: "#/components/schemas/OptionId"}, proof: {$ref: "#/components/schemas/Proof"}}}}}
      responses:
        "202": {description: The units are claimed, content: {application/json: {schema: {properties: {id: {type: string}, state: {$ref: "#/components/schemas/OrderState"}}}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      summary: A sale's orders, with their buyers.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/orderState"}, {$ref: "#/components/parameters/orderSearch"}, {$ref: "#/components/parameters/cursor"}]
      responses: {"200": {$ref: "#/components/responses/Orders"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/line:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Enter the draw, or wait for a returned unit. The same request gives the same entry again.
      description: "`wrong_state` in a rush while the option has a free unit, and for an entrant who asks for another option or quantity."
      x-access: buyer
      requestBody:
        content: {application/json: {schema: {required: [quantity], properties: {quantity: {type: integer, minimum: 1, maximum: 100000, description: The order may be for fewer}, option: {$ref: "#/components/schemas/OptionId"}, proof: {$ref: "#/components/schemas/Proof"}}}}}
      responses:
        "202": {description: Entered, content: {application/json: {schema: {properties: {ticket: {$ref: "#/components/schemas/Ticket"}}}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      summary: The caller's latest entry. Ask once, then follow `line` in the sale's status.
      x-access: buyer
      responses:
        "200": {description: The place, content: {application/json: {schema: {$ref: "#/components/schemas/Place"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      summary: Leave the line. `busy` while the entry is queued; `wrong_state` once its turn has come.
      x-access: buyer
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/draw:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: The record that `seckill verify-draw` checks. Parts that are not public yet are null.
      x-access: anyone
      responses:
        "200": {description: The record, content: {application/json: {schema: {$ref: "#/components/schemas/DrawRecord"}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: Give the public value, once, after the tickets are listed.
      x-access: merchant
      requestBody:
        content: {application/json: {schema: {required: [public_value], properties: {public_value: {type: string, minLength: 1, maxLength: 300}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}
  /api/sales/{id}/invites:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: The invited accounts, and how many there are.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {invited: {type: integer}, items: {items: {properties: {id: {type: string}, name: {type: string}}}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      summary: Replace the invite list with up to 100,000 names, and turn `invite_only` on.
      x-access: merchant
      parameters: [{name: charset, in: query, schema: {type: string, default: utf-8}}]
      requestBody: {content: {text/plain: {}, text/csv: {}}}
      responses:
        "200": {description: Stored, content: {application/json: {schema: {properties: {invited: {type: integer}, unknown_count: {type: integer}, unknown: {type: array, maxItems: 100, items: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      summary: Delete the list, and turn `invite_only` off.
      x-access: merchant
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}

  /api/orders:
    get:
      summary: The caller's orders.
      x-access: signed_in
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses: {"200": {$ref: "#/components/responses/Orders"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: An order, readable from the moment of the 202.
      description: A queued order has no history and no `pay_by`. A lost claim reads as `failed`, with null `quantity` and `total`.
      x-access: owner
      responses: {"200": {$ref: "#/components/responses/Order"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Cancel an unpaid order, and free its units.
      x-access: owner, merchant
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/address:
    parameters: [{$ref: "#/components/parameters/id"}]
    put:
      summary: Set the delivery address, until the order ships. The account remembers it.
      description: A country that the sale does not serve is `bad_input`.
      x-access: owner
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Address"}}}}
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/payments:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      summary: Pay, or begin to. The balance pays at once; a provider's payment is prepared by the worker. Harmless to repeat.
      x-access: owner
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [method]
              properties:
                method: {enum: [balance, wechat, stripe]}
                code: {type: string, description: From WeChat's sign-in.}
                state: {type: string, description: From WeChat's sign-in.}
      responses:
        "200": {description: How it stands, content: {application/json: {schema: {$ref: "#/components/schemas/PaymentProgress"}}}}
        "202": {description: Still being prepared, content: {application/json: {schema: {$ref: "#/components/schemas/PaymentProgress"}}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      summary: How the order's latest payment stands.
      x-access: owner
      responses:
        "200": {description: How it stands, content: {application/json: {schema: {$ref: "#/components/schemas/PaymentProgress"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/orders/{id}/payments/check:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      summary: Have the shop ask the provider now, at most every 2 seconds. For when the buyer comes back.
      x-access: owner
      responses: {"204": {description: Noted}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/payments/qr:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      summary: The code of a ready payment whose style is `qr`.
      x-access: owner
      responses: {"200": {description: The code, content: {image/svg+xml: {}}}, default: {$ref: "#/components/responses/Problem"}}
  /api/payments/{name}/notifications:
    parameters: [{name: name, in: path, required: true, schema: {enum: [stripe, wechat]}}]
    post:
      summary: A provider's signed notification. A wrong or stale signature is `bad_input`.
      x-access: anyone
      responses: {"200": {description: "Committed, or of no concern"}, default: {$ref: "#/components/responses/Problem"}}
  /api/payments/wechat/files/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      summary: The file of `wechat.verify_file`. nginx sends `/MP_verify_*` here.
      x-access: anyone
      responses: {"200": {description: The file, content: {text/plain: {}}}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/alerts:
    get:
      summary: What needs a person, newest first.
      x-access: merchant
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        "200":
          description: A page
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Alert"}}
                  next: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Problem"}
  /api/merchant/alerts/retry:
    post:
      summary: Try again all of the caller's alerts that can be.
      x-access: merchant
      responses: {"204": {description: Queued}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/alerts/{id}/retry:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    post:
      summary: Try one again. It returns to the list if it fails.
      x-access: merchant
      responses: {"204": {description: Queued}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/alerts/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    delete:
      summary: Dismiss one. `wrong_state` while it is about unsettled money.
      x-access: merchant
      responses: {"204": {description: Dismissed}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/shipment:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Ship a paid order.
      x-access: merchant
      requestBody:
        content: {application/json: {schema: {required: [carrier, tracking], properties: {carrier: {type: string, minLength: 1, maxLength: 100}, tracking: {type: string, minLength: 1, maxLength: 100}}}}}
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/tracking:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Add a tracking event to a shipped order's history.
      x-access: merchant
      requestBody: {content: {application/json: {schema: {required: [note], properties: {note: {$ref: "#/components/schemas/Note"}}}}}}
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/receipt:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Confirm receipt. The shop does so itself a set time after shipping.
      x-access: owner
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/return:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Ask for a return or a refund of a paid, shipped or received order.
      x-access: owner
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/decline:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Decline a return. The order goes back to the state that it had.
      x-access: merchant
      requestBody: {$ref: "#/components/requestBodies/Reason"}
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}
  /api/orders/{id}/refund:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      summary: Refund all that is left, which also approves a return, or a part, which leaves the state as it is.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/idempotencyKey"}]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                amount: {type: integer, minimum: 1}
                restock: {type: boolean, default: false, description: Put shipped goods back on sale. Unshipped units return by themselves on a full refund.}
      responses: {"200": {$ref: "#/components/responses/Changed"}, default: {$ref: "#/components/responses/Problem"}}

  /api/merchant/summary:
    get:
      summary: The orders that wait for the merchant. Digital orders never wait to ship.
      x-access: merchant
      responses:
        "200": {description: The counts, content: {application/json: {schema: {properties: {to_ship: {type: integer}, returns: {type: integer}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/merchant/products:
    get:
      summary: The merchant's products, listed or not.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/q"}, {$ref: "#/components/parameters/cursor"}]
      responses: {"200": {$ref: "#/components/responses/Products"}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/products/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: One of the merchant's products, never cached.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/onlySale"}]
      responses: {"200": {$ref: "#/components/responses/Product"}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/sales:
    get:
      summary: The merchant's sales.
      x-access: merchant
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {$ref: "#/components/schemas/Sale"}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/merchant/sales/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: A sale with its live figures, for the dashboard.
      x-access: merchant
      responses:
        "200": {description: The sale, content: {application/json: {schema: {$ref: "#/components/schemas/Sale", properties: {figures: {$ref: "#/components/schemas/Figures"}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/merchant/sales/{id}/duplicates:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: Different buyers who hold units of this sale and share an address or a phone number.
      x-access: merchant
      responses:
        "200":
          description: The 100 largest groups, each with at most 100 orders
          content:
            application/json:
              schema:
                properties:
                  items: {items: {properties: {kind: {enum: [address, phone]}, value: {type: string}, orders: {items: {$ref: "#/components/schemas/Order"}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/merchant/orders:
    get:
      summary: The merchant's orders, with their buyers.
      x-access: merchant
      parameters:
        - &state {$ref: "#/components/parameters/orderState"}
        - &product {name: product, in: query, schema: {type: string}}
        - &sale {name: sale, in: query, schema: {type: string}}
        - &who {$ref: "#/components/parameters/orderSearch"}
        - {$ref: "#/components/parameters/cursor"}
      responses: {"200": {$ref: "#/components/responses/Orders"}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/orders/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: One of the merchant's orders.
      x-access: merchant
      responses: {"200": {$ref: "#/components/responses/Order"}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/export:
    get:
      summary: Every order that the filters match, grouped by state, as CSV for Excel. Its empty `carrier` and `tracking` columns can be filled in and imported.
      x-access: merchant
      parameters: [*state, *product, *sale, *who]
      responses: {"200": {description: An attachment, content: {text/csv: {}}}, default: {$ref: "#/components/responses/Problem"}}
  /api/merchant/cancellations:
    post:
      summary: Cancel many unpaid orders. One that cannot be cancelled does not stop the others.
      x-access: merchant
      requestBody: {content: {application/json: {schema: {required: [orders], properties: {orders: {type: array, minItems: 1, maxItems: 1000, items: {type: string}}}}}}}
      responses:
        "200": {description: The counts, content: {application/json: {schema: {properties: {cancelled: {type: integer}, skipped: {type: integer}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/merchant/shipments:
    post:
      summary: Ship from a CSV file with the columns order, carrier and tracking. Good rows ship; the others are named.
      x-access: merchant
      parameters:
        - {name: preview, in: query, description: "`true` checks every row and changes nothing", schema: {type: boolean}}
        - {name: charset, in: query, schema: {type: string, default: utf-8, examples: [gb18030, utf-16, windows-1252]}}
      requestBody: {content: {text/csv: {}}}
      responses:
        "200":
          description: Up to 50,000 rows, numbered as in a spreadsheet. `error` is null for a good one.
          content:
            application/json:
              schema:
                properties:
                  skipped: {type: integer, description: "Rows left out: without carrier and tracking, repeated, or already shipped with the same values"}
                  rows:
                    items:
                      properties: {row: {type: integer}, order: {type: string}, carrier: {type: string}, tracking: {type: string}, error: {$ref: "#/components/schemas/Problem"}}
        default: {$ref: "#/components/responses/Problem"}

  /api/admin/accounts:
    get:
      summary: Find accounts by the start of the name, or by a whole id or subject.
      description: With `q`, a matching id or subject comes first, and the rest by name.
      x-access: admin
      parameters: [{$ref: "#/components/parameters/q"}, {$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {$ref: "#/components/schemas/Account"}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/admin/log:
    get:
      summary: Who did what, among merchants and admins.
      x-access: admin
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {$ref: "#/components/schemas/LogEntry"}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/admin/shop:
    get:
      summary: The shop's look and legal texts as they were typed, never cached.
      x-access: admin
      responses:
        "200": {description: The texts, content: {application/json: {schema: {$ref: "#/components/schemas/ShopTexts", properties: {logo: {type: [string, "null"]}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/admin/keys:
    get:
      summary: The API keys in force.
      x-access: admin
      parameters: [{$ref: "#/components/parameters/cursor"}]
      responses:
        "200":
          description: A page
          content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {properties: {id: {type: string}, name: {type: string}, created_at: {$ref: "#/components/schemas/Time"}}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: Make an API key for `POST /api/sessions/external`. It is shown only here.
      x-access: admin
      requestBody: {content: {application/json: {schema: {required: [name], properties: {name: {type: string, minLength: 1, maxLength: 100}}}}}}
      responses:
        "201": {description: The key, content: {application/json: {schema: {properties: {id: {type: string}, key: {type: string}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/admin/keys/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      summary: Revoke an API key.
      x-access: admin
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Problem"}}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    cookie: {type: apiKey, in: cookie, name: session}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    cursor: {name: cursor, in: query, description: The `next` of the page before, schema: {type: string}}
    q: {name: q, in: query, description: "Text to find, in any letter case", schema: {type: string, maxLength: 200}}
    orderState: {name: state, in: query, description: "An order state after `queued`, or `to_ship`: paid and not digital", schema: {type: string}}
    orderSearch: {name: q, in: query, description: A whole order id or buyer's name, schema: {type: string}}
    onlySale: {name: sale, in: query, description: Only this sale in `sales`, schema: {type: string}}
    idempotencyKey: {name: Idempotency-Key, in: header, description: Makes a retry harmless, schema: {type: string, minLength: 1, maxLength: 255}}
  requestBodies:
    Credentials:
      content: {application/json: {schema: {required: [name, password], properties: {name: {type: string, minLength: 1, maxLength: 64}, password: {$ref: "#/components/schemas/Password"}}}}}
    Reason:
      content: {application/json: {schema: {required: [reason], properties: {reason: {$ref: "#/components/schemas/Note"}}}}}
    Picture:
      description: At most 16 MB and 52 million pixels. It is turned upright, stripped of metadata, and kept as WebP of at most 1600 px a side.
      content: {image/jpeg: {}, image/png: {}, image/webp: {}}
  responses:
    Done: {description: Done}
    Created: {description: Created, content: {application/json: {schema: {properties: {id: {type: string}}}}}}
    Token: {description: A session, content: {application/json: {schema: {properties: {token: {type: string}}}}}}
    Picture: {description: Stored, content: {application/json: {schema: {properties: {url: {type: string, examples: [/pictures/NAME]}}}}}}
    Changed: {description: The order's state now, content: {application/json: {schema: {properties: {id: {type: string}, state: {$ref: "#/components/schemas/OrderState"}}}}}}
    Product: {description: The product, content: {application/json: {schema: {$ref: "#/components/schemas/Product"}}}}
    Products: {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {$ref: "#/components/schemas/ProductCard"}}}}}}}
    Order: {description: The order, content: {application/json: {schema: {$ref: "#/components/schemas/OrderInFull"}}}}
    Orders: {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Page", properties: {items: {items: {$ref: "#/components/schemas/Order"}}}}}}}
    Problem: {description: "A refusal. 429 and 503 carry `Retry-After`.", content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
  schemas:
    Time: {type: [string, "null"], format: date-time}
    Money: {type: integer, minimum: 0, maximum: 10000000000, description: "Minor units, tax included"}
    Stock: {type: integer, minimum: 0, maximum: 1000000000}
    Password: {type: string, description: 8 to 256 bytes}
    Note: {type: string, minLength: 1, maxLength: 1000}
    OptionId: {type: string, description: Needed where a sale has several options}
    Role: {enum: [buyer, merchant, admin]}
    PaymentMethod: {enum: [balance, wechat, stripe]}
    OrderState: {enum: [queued, failed, unpaid, cancelled, expired, paid, shipped, received, return_requested, refunding, refunded]}
    Page:
      properties: {items: {type: array}, next: {type: [string, "null"]}}
    Problem:
      type: [object, "null"]
      properties:
        status: {type: integer}
        detail: {type: string}
        code:
          description: |
            400 bad_input. 401 unauthenticated. 403 forbidden. 404 not_found. 405 method_not_allowed. 413 too_large.
            409 not_open, paused, closed, sold_out (none free now), not_enough_stock, limit_reached, wrong_state,
            insufficient_balance, name_taken. 422 idempotency_mismatch. 429 rate_limited. 503 busy, unavailable.
          type: string
        gate: {enum: [invite, account_age, proof, email], description: The gate of a sale that refused}
    Shop:
      properties:
        name: {type: string}
        logo: {type: [string, "null"], description: A URL}
        colour: {type: string, examples: ["#d92d20"]}
        footer: {type: string}
        currency: {type: string, description: ISO 4217}
        currency_digits: {type: integer, description: Digits of the minor unit}
        sign_up: {type: boolean}
        payment_methods: {items: {$ref: "#/components/schemas/PaymentMethod"}}
        sign_up_work_bits: {type: [integer, "null"]}
        mail: {type: boolean, description: Whether the shop sends mail}
    ShopTexts:
      properties:
        name: {type: string, minLength: 1, maxLength: 100}
        colour: {type: string, pattern: "^#[0-9a-fA-F]{6}$"}
        footer: {type: string, maxLength: 1000}
        terms: {type: string, maxLength: 50000, description: Markdown}
        privacy: {type: string, maxLength: 50000, description: Markdown}
    Account:
      properties:
        id: {type: string}
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        balance: {type: integer}
        subject: {type: [string, "null"], description: Another site's id for this user}
        banned: {type: boolean}
        created_at: {$ref: "#/components/schemas/Time"}
    Me:
      $ref: "#/components/schemas/Account"
      properties:
        address: {$ref: "#/components/schemas/Address"}
        email: {type: [string, "null"], description: The confirmed address}
        pending_email: {type: [string, "null"]}
        language: {enum: [en, zh], description: Of mails}
        token: {$ref: "#/components/schemas/FreshToken", description: Only where the presented token is older than the confirmation}
    LedgerEntry:
      properties:
        at: {$ref: "#/components/schemas/Time"}
        kind: {enum: [credit, payment, refund]}
        amount: {type: integer, description: Negative for a payment}
        order_id: {type: [string, "null"]}
    LogEntry:
      properties:
        at: {$ref: "#/components/schemas/Time"}
        actor: {type: string, description: The account's name}
        action: {type: string}
        target: {type: string}
        detail: {type: string}
    Address:
      type: [object, "null"]
      required: [recipient, phone, country, address]
      properties:
        recipient: {type: string, maxLength: 100}
        phone: {type: string, maxLength: 40}
        country: {type: string, description: ISO 3166-1 alpha-2}
        address: {type: string, maxLength: 500}
        region: {type: [string, "null"], maxLength: 100}
        city: {type: [string, "null"], maxLength: 100}
        postcode: {type: [string, "null"], maxLength: 20}
    ProductFields:
      properties:
        name: {type: string, minLength: 1, maxLength: 200}
        description: {type: string, maxLength: 50000, description: Markdown}
        listed: {type: boolean, default: true}
    ProductCard:
      properties:
        id: {type: string}
        name: {type: string}
        listed: {type: boolean}
        picture: {type: [string, "null"], description: The cover's URL}
        sale:
          description: Of the sales that have not closed, the first to open; else the newest; null without any.
          type: [object, "null"]
          properties:
            id: {type: string}
            price: {$ref: "#/components/schemas/Money"}
            list_price: {type: [integer, "null"]}
            opens_at: {$ref: "#/components/schemas/Time"}
            closes_at: {$ref: "#/components/schemas/Time"}
    Product:
      $ref: "#/components/schemas/ProductFields"
      properties:
        id: {type: string}
        description_html: {type: string, description: Sanitised}
        pictures: {items: {type: string, description: A URL}}
        sales: {description: "The 50 newest, and the first 50 to open of those not closed. Newest first.", items: {$ref: "#/components/schemas/Sale"}}
    SaleTerms:
      properties:
        price: {$ref: "#/components/schemas/Money"}
        list_price: {type: [integer, "null"], description: Shown struck out beside the price}
        per_buyer: {type: [integer, "null"], minimum: 1, maximum: 1000000000, description: Units for one buyer over all options and orders. Without it there is no cap.}
        opens_at: {$ref: "#/components/schemas/Time"}
        closes_at: {$ref: "#/components/schemas/Time"}
        pay_within_s: {type: integer, minimum: 1, maximum: 2592000, default: 900}
        mode: {enum: [rush, draw], default: rush, description: A draw needs `opens_at`}
        shipping_fee: {$ref: "#/components/schemas/Money", default: 0, description: Once for each order}
        countries: {description: ISO 3166-1 alpha-2 codes. Empty means everywhere., items: {type: string}}
        address_required: {type: boolean, default: false, description: An order needs an address before it is paid}
        charge_balance: {type: boolean, default: false, description: The balance pays as the order is made; too little fails the order}
        digital: {type: boolean, default: false, description: "No address and no shipping: a paid order stays `paid`, and is complete"}
        uses_codes: {type: boolean, default: false, description: "Digital, and each unit is an uploaded code: the stock starts at 0, and uploads raise it"}
        invite_only: {type: boolean}
        work_bits: {type: [integer, "null"], minimum: 0, maximum: 28}
        min_account_age_s: {type: [integer, "null"], minimum: 0, maximum: 316224000}
        email_required: {type: boolean, default: false, description: Only for accounts with a confirmed mail address. Needs mail to be on.}
    NewSale:
      $ref: "#/components/schemas/SaleTerms"
      required: [price]
      description: Give `stock` or `options`. With `uses_codes` every stock is 0 or left out.
      properties:
        stock: {$ref: "#/components/schemas/Stock"}
        options: {minItems: 1, maxItems: 200, items: {properties: {label: {type: string, minLength: 1, maxLength: 100}, stock: {$ref: "#/components/schemas/Stock"}}}}
        public_source: {type: string, maxLength: 300, description: Where a draw's public value will appear}
    Sale:
      $ref: "#/components/schemas/SaleTerms"
      properties:
        id: {type: string}
        product_id: {type: string}
        product_name: {type: string}
        paused: {type: boolean}
        options: {items: {properties: {id: {type: string}, label: {type: string}, stock: {$ref: "#/components/schemas/Stock"}}}}
        draw: {$ref: "#/components/schemas/Draw"}
    SaleStatus:
      properties:
        id: {type: string}
        product_id: {type: string}
        state: {enum: [upcoming, open, paused, all_held, sold_out, closed], description: "`all_held`: none free, some unpaid"}
        available: {type: integer}
        options: {description: "A sale made with `stock` has one option, with an empty label", items: {properties: {id: {type: string}, label: {type: string}, available: {type: integer}, line: {$ref: "#/components/schemas/Line"}}}}
        price: {$ref: "#/components/schemas/Money"}
        per_buyer: {type: [integer, "null"]}
        mode: {enum: [rush, draw]}
        opens_at: {$ref: "#/components/schemas/Time"}
        closes_at: {$ref: "#/components/schemas/Time"}
        poll_after_ms: {type: integer, description: "When to ask again. At most 2000 before the opening, so that an `opens_in_s` of 5 arrives in time."}
        invite_only: {type: boolean}
        work_bits: {type: [integer, "null"], minimum: 0, maximum: 28}
        min_account_age_s: {type: [integer, "null"], minimum: 0, maximum: 316224000}
        email_required: {type: boolean, default: false, description: Only for accounts with a confirmed mail address. Needs mail to be on.}
        draw: {$ref: "#/components/schemas/Draw"}
    Figures:
      properties:
        free: {type: integer, description: Units}
        queued: {type: integer, description: Units}
        unpaid: {type: integer, description: Units}
        paid: {type: integer, description: "Units paid for, and not back on sale"}
        orders: {type: integer, description: Orders ever made. Two readings give orders a second.}
        refusals: {description: Refused buys so far by `code`, additionalProperties: {type: integer}}
        queue_age_ms: {type: integer, description: "The age of the oldest queued claim, or 0"}
        takings: {type: integer, description: Payments less refunds}
    Order:
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/OrderState"}
        quantity: {type: [integer, "null"]}
        total: {type: [integer, "null"], description: price x quantity + shipping_fee}
        pay_by: {$ref: "#/components/schemas/Time"}
        sale_id: {type: string}
        product_id: {type: string}
        product_name: {type: string}
        option_label: {type: string}
        price: {type: integer}
        shipping_fee: {type: integer}
        refunded: {type: integer}
        digital: {type: boolean}
        address_required: {type: boolean}
        created_at: {$ref: "#/components/schemas/Time"}
        buyer: {description: For the merchant, properties: {id: {type: string}, name: {type: string}, subject: {type: [string, "null"]}}}
        on_hold: {type: boolean, description: "For the merchant: a dispute or a refund at the provider holds back shipping"}
    OrderInFull:
      $ref: "#/components/schemas/Order"
      properties:
        countries: {description: Those that the sale serves, items: {type: string}}
        address: {$ref: "#/components/schemas/Address"}
        shipment: {type: [object, "null"], properties: {carrier: {type: string}, tracking: {type: string}}}
        codes: {items: {type: string}}
        history:
          description: Oldest first
          items:
            properties:
              at: {$ref: "#/components/schemas/Time"}
              event: {type: string, description: "The state that the order entered, or `tracking`, `return_declined`, `partial_refund`, `stray_payment`, `stray_refunded`, `disputed`, `dispute_won` or `dispute_lost`"}
              note: {type: [string, "null"], description: "A reason or a tracking event; for `failed`, an error code"}
              amount: {type: [integer, "null"], description: Of a refund}
    Proof: {type: string, maxLength: 32, description: A proof of work; see gates.md}
    Ticket: {type: string, pattern: "^[0-9a-f]{16}$"}
    DrawState: {enum: [entering, frozen, listed, drawn]}
    Draw:
      type: [object, "null"]
      properties:
        state: {$ref: "#/components/schemas/DrawState"}
        commitment: {type: string}
        public_source: {type: [string, "null"]}
    DrawRecord:
      properties:
        sale_id: {type: string}
        state: {$ref: "#/components/schemas/DrawState"}
        commitment: {type: string}
        public_source: {type: [string, "null"]}
        public_value: {type: [string, "null"]}
        secret: {type: [string, "null"]}
        tickets_hash: {type: [string, "null"]}
        tickets: {type: [array, "null"], items: {$ref: "#/components/schemas/Ticket"}}
        order: {type: [array, "null"], items: {$ref: "#/components/schemas/Ticket"}}
    Line:
      type: [object, "null"]
      description: Null until somebody has entered.
      properties:
        length: {type: integer}
        served: {type: integer, description: The last place that has had its turn}
        can_move: {type: boolean, description: "False once the sale has closed, or every unit is paid for"}
    Place:
      properties:
        ticket: {$ref: "#/components/schemas/Ticket"}
        state: {enum: [queued, entered, waiting, won, over, left]}
        option: {type: string}
        quantity: {type: integer}
        place: {type: [integer, "null"], description: "In the option's line, from 1"}
        ahead: {type: [integer, "null"]}
        order_id: {type: [string, "null"]}
    Email: {type: string, format: email, maxLength: 254}
    FreshToken: {type: string, description: "Says whether the account has a confirmed address now. Only for a bearer: a page gets it as its cookie."}
    MailPreferences:
      properties:
        language: {enum: [en, zh]}
        utc_offset_min: {type: integer, minimum: -840, maximum: 840}
    PaymentProgress:
      type: object
      required: [id, state, pay_by, methods, method]
      properties:
        id: {type: string, description: The order's.}
        state: {type: string, description: The order's.}
        pay_by: {type: [string, "null"], format: date-time, description: Moves by as long as a payment was being prepared.}
        methods: {type: array, items: {type: string}, description: Those that take this order's amount.}
        method: {type: [string, "null"]}
        progress: {enum: [sign_in, preparing, ready, closed], description: Only of an unpaid order with a provider.}
        style: {enum: [redirect, qr, in_app]}
        failure: {enum: [unavailable, refused, sign_in, mismatch, null]}
        url: {type: string, description: "Where to go, or for `qr` what the code holds."}
        in_app: {type: object, description: The arguments of WeChat's getBrandWCPayRequest.}
    Alert:
      type: object
      properties:
        id: {type: string}
        at: {type: string, format: date-time}
        channel: {enum: [stripe, wechat, mail, webhook]}
        kind: {type: string, description: "Of a provider: checkout, refund, refund_list, mismatch, refusal, dispute or outside_refund."}
        problem: {type: [string, "null"]}
        order_id: {type: [string, "null"]}
        next_try_at: {type: [string, "null"], format: date-time}
        can_retry: {type: boolean}
        can_dismiss: {type: boolean}
