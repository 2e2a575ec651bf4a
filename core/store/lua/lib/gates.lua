-- A sale's gates. `credentials` has for each claim: bits of proven work (1), the account's birth (6),
-- whether it has a confirmed mail address (1).
local CREDENTIALS_SIZE = 8

local function field_of_invite(buyer)
  return buyer .. "i"
end

-- The gate that stops the claim at `place`, if one does.
local function gate_against(sale, buyers_key, buyer, credentials, place, now)
  local work_bits, born_at, has_email = struct.unpack("<BI6B", credentials, (place - 1) * CREDENTIALS_SIZE + 1)
  if sale.invite_only and redis.call("HEXISTS", buyers_key, field_of_invite(buyer)) == 0 then return GATE.invite end
  if sale.min_account_age > 0 and now - born_at < sale.min_account_age then return GATE.account_age end
  if sale.email_required and has_email == 0 then return GATE.email end
  if work_bits < sale.work_bits then return GATE.proof end
end
