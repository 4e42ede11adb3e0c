"""The Lua that runs in the broker.

Redis does not roll back, so a script checks everything before its first write. It returns status words,
since error texts differ between servers, and treats payloads as opaque strings. At `maxmemory` only a
script's first write can be refused, so that one must grow memory; deletes and trims come after.
"""

# The heartbeat is kept out of the append-only file, so that an idle room never touches the disk.
_BEAT = """
local function beat(key, owner, milliseconds)
  if redis.set_repl then redis.set_repl(redis.REPL_NONE) end
  redis.call('SET', key, owner, 'PX', milliseconds)
end
"""

# KEYS: state, heartbeat. ARGV: owner, lease milliseconds, format.
ACQUIRE = (
    _BEAT
    + """
local holder = redis.call('GET', KEYS[2])
if holder and holder ~= ARGV[1] then return {} end
local epoch = redis.call('HINCRBY', KEYS[1], 'epoch', 1)
if not redis.call('HGET', KEYS[1], 'room') then
  redis.call('HSET', KEYS[1], 'room', ARGV[1], 'format', ARGV[3], 'commit', 0)
end
redis.call('HSET', KEYS[1], 'taken', epoch .. ' ' .. redis.call('HGET', KEYS[1], 'commit'))
beat(KEYS[2], ARGV[1], ARGV[2])
return redis.call('HGETALL', KEYS[1])
"""
)

# KEYS: state, heartbeat. ARGV: owner, lease milliseconds, epoch.
BEAT = (
    _BEAT
    + """
if redis.call('HGET', KEYS[1], 'epoch') ~= ARGV[3] then return 0 end
beat(KEYS[2], ARGV[1], ARGV[2])
return 1
"""
)

# KEYS: state, heartbeat. ARGV: owner. The new epoch fences a beat or a commit that is still on its way.
RELEASE = """
if redis.call('GET', KEYS[2]) ~= ARGV[1] then return end
redis.call('DEL', KEYS[2])
redis.call('HINCRBY', KEYS[1], 'epoch', 1)
"""

# A stray entry raises a stream's last id for good, even once deleted, so the log is copied without it.
# Its consumer groups are made again on the copy. One that was given the stray goes back to the log's end.
# Pending entries are claimed in runs that have one consumer and one count of deliveries.
# KEYS: state, the log, its copy. ARGV: epoch, the last id copied, the last id to keep, page size.
COPY_LOG = """
if redis.call('HGET', KEYS[1], 'epoch') ~= ARGV[1] then return 'fenced' end
if ARGV[2] == '0-0' then redis.call('DEL', KEYS[3]) end
local page = redis.call('XRANGE', KEYS[2], '(' .. ARGV[2], ARGV[3], 'COUNT', ARGV[4])
for _, entry in ipairs(page) do redis.call('XADD', KEYS[3], entry[1], unpack(entry[2])) end
if #page > 0 then return page[#page][1] end

local function copy_pending(group, first)
  local page, run = redis.call('XPENDING', KEYS[2], group, first, ARGV[3], ARGV[4]), {}
  for i, entry in ipairs(page) do
    run[#run + 1] = entry[1]
    local following = page[i + 1]
    if not following or following[2] ~= entry[2] or following[4] ~= entry[4] then
      local options = {'IDLE', string.format('%d', entry[3]), 'RETRYCOUNT', string.format('%d', entry[4])}
      for _, word in ipairs({'FORCE', 'JUSTID', unpack(options)}) do run[#run + 1] = word end
      redis.call('XCLAIM', KEYS[3], group, entry[2], '0', unpack(run))
      run = {}
    end
  end
  if #page > 0 then return copy_pending(group, '(' .. page[#page][1]) end
end

-- A user that release one made may not ask, and then there is nothing to go through.
for _, flat in ipairs(redis.pcall('XINFO', 'GROUPS', KEYS[2])) do
  local group = {}
  for i = 1, #flat, 2 do group[flat[i]] = flat[i + 1] end
  local delivered = group['last-delivered-id']
  if tonumber(delivered:match('%d+')) >= tonumber(ARGV[3]:match('%d+')) then delivered = ARGV[3] end
  redis.call('XGROUP', 'CREATE', KEYS[3], group.name, delivered, 'MKSTREAM')
  copy_pending(group.name, '-')
end
if redis.call('EXISTS', KEYS[3]) == 0 then redis.call('DEL', KEYS[2])
else redis.call('RENAME', KEYS[3], KEYS[2]) end
return 'done'
"""

# KEYS: an inbox. ARGV: payloads.
SUBMIT = """
for i = 1, #ARGV do redis.call('XADD', KEYS[1], '*', 'data', ARGV[i]) end
"""

# A command that a crash loses is sent again, like one that the network loses, so it skips the disk.
SUBMIT_COMMANDS = "if redis.set_repl then redis.set_repl(redis.REPL_REPLICA) end" + SUBMIT

# WAIT counts only a connection's own writes, so a reader makes one, which goes to replicas and not to disk.
# KEYS: the mark.
MARK = """
if redis.set_repl then redis.set_repl(redis.REPL_REPLICA) end
redis.call('SET', KEYS[1], '', 'PX', 60000)
"""

# KEYS: state, heads, then one for each step. ARGV: epoch, commit number, the number before it, then for each
# step its kind, `after`, `count` and `keep`, and `count` pairs of arguments.
COMMIT = """
local call, format, KEYS, ARGV = redis.call, string.format, KEYS, ARGV
local state, heads = KEYS[1], KEYS[2]
if call('HGET', state, 'epoch') ~= ARGV[1] then return {'fenced'} end
local last = call('HGET', state, 'commit')
if last == ARGV[2] then return {'ok'} end
if last ~= ARGV[3] then return {'fenced'} end
call('HLEN', heads)

local at = 4
for k = 3, #KEYS do
  local kind = ARGV[at]
  if kind == 'log' then
    local top = call('XREVRANGE', KEYS[k], '+', '-', 'COUNT', '1')[1]
    if (top and top[1] or '0-0') ~= ARGV[at + 1] .. '-0' then return {'stray', KEYS[k]} end
  else
    -- A key of the wrong type fails here, before anything is written.
    call((kind == 'set' or kind == 'unset') and 'HLEN' or 'XLEN', KEYS[k])
  end
  at = at + 4 + 2 * ARGV[at + 2]
end

local function set(key, list, first, last)
  for from = first, last, 1000 do call('HSET', key, unpack(list, from, math.min(from + 999, last))) end
end

call('HSET', state, 'commit', ARGV[2])
local counts, size = {}, 0
at = 4
for k = 3, #KEYS do
  local key, kind, n, keep, first = KEYS[k], ARGV[at], tonumber(ARGV[at + 1]), ARGV[at + 3], at + 4
  at = first + 2 * ARGV[at + 2]
  if kind == 'set' then
    set(key, ARGV, first, at - 1)
  elseif kind == 'unset' then
    for i = first, at - 1, 2 do call('HDEL', key, ARGV[i]) end
  elseif at > first then
    for i = first, at - 1, 2 do
      n = n + 1
      if kind == 'log' then
        call('XADD', key, format('%d-0', n), 'type', ARGV[i], 'data', ARGV[i + 1])
      else
        call('XADD', key, '*', 'n', format('%d', n), 'type', ARGV[i], 'data', ARGV[i + 1])
      end
    end
    counts[size + 1], counts[size + 2], size = key, format('%d', n), size + 2
  end
  if keep ~= '0' then call('XTRIM', key, kind == 'trim' and 'MINID' or 'MAXLEN', keep) end
end
set(heads, counts, 1, size)
return {'ok'}
"""
