--[[ A sale's gates, and what a buyer shows at them.
gates        invited only (1), a confirmed mail address (1), bits of work (1), the account's age in seconds (4)
credentials  bits of proven work (1), the account's birth (6), whether it has a confirmed mail address (1)
]]
local NO_GATES = "\0\0\0\0\0\0\0"

local function field_of_invite(buyer)
  return buyer .. "i"
end

-- The gate that stops a buyer, if one does. The credentials are in `bytes`, from `at` on.
local function gate_against(gates, buyers_key, buyer, bytes, at, now)
  local invite_only, email_required, work_bits_min, age_min_s = struct.unpack("<BBBI4", gates)
  local work_bits, born_at, has_email = struct.unpack("<BI6B", bytes, at)
  if invite_only == 1 and redis.call("HEXISTS", buyers_key, field_of_invite(buyer)) == 0 then return GATE.invite end
  if age_min_s > 0 and now - born_at < age_min_s * 1000 then return GATE.account_age end
  if has_email < email_required then return GATE.email end
  if work_bits < work_bits_min then return GATE.proof end
end
