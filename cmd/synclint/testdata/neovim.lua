-- Types a fault into the open Application, mends it with the quick fix, and prints what Neovim showed, as JSON.

---@param what string
---@param is_done fun(): boolean
local function await(what, is_done)
  assert(vim.wait(120000, is_done, 10), 'waited in vain for ' .. what)
end

---@param buffer integer
---@return string
local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') .. '\n'
end

---@return table<string, string>
local function edit()
  local buffer = vim.api.nvim_get_current_buf()
  local seen = {}
  await('the server', function() return #vim.lsp.get_clients({ bufnr = buffer }) > 0 end)

  vim.api.nvim_buf_set_lines(buffer, -1, -1, true, { '# Not saved.' })
  vim.api.nvim_buf_set_lines(buffer, 8, 8, true, { '    directory:', '      recurse: false' })
  await('a diagnostic', function() return #vim.diagnostic.get(buffer) > 0 end)
  local shown = vim.diagnostic.get(buffer)[1]
  seen.diagnostic = string.format('%d %s %s', shown.lnum + 1, shown.code, shown.message)
  seen.marked = vim.api.nvim_buf_get_text(buffer, shown.lnum, shown.col, shown.end_lnum, shown.end_col, {})[1]

  vim.api.nvim_win_set_cursor(0, { shown.lnum + 1, shown.col })
  vim.lsp.buf.hover()
  await('the hover', function() return vim.b[buffer].lsp_floating_preview ~= nil end)
  seen.hover = text_of(vim.api.nvim_win_get_buf(vim.b[buffer].lsp_floating_preview))

  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
  await('the diagnostic to go', function() return #vim.diagnostic.get() == 0 end)
  seen.fixed = text_of(buffer)

  vim.lsp.buf.code_action({ context = { only = { 'source.render' } }, apply = true })
  await('the render', function() return vim.api.nvim_get_current_buf() ~= buffer end)
  seen.render = text_of(0)

  -- Neovim would quit without waiting, and the server would still write its cache while the test removes it.
  local client = vim.lsp.get_clients({ bufnr = buffer })[1]
  client:stop()
  await('the server to exit', function() return vim.lsp.get_client_by_id(client.id) == nil end)
  return seen
end

vim.schedule(function()
  local succeeded, outcome = pcall(edit)
  io.stdout:write(vim.json.encode(outcome))
  vim.cmd(succeeded and 'quitall!' or 'cquit!')
end)
