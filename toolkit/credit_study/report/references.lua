-- The ids of the toolkit's exhibits. A reference to any other id is left for Quarto to report.
local EXHIBITS = [[
  fig-both-ways fig-boundaries fig-curve fig-curves fig-effects fig-example fig-f2
  fig-first-volume fig-frontier fig-importance fig-prevention fig-proxy fig-rates fig-reliability
  fig-shap fig-slices fig-summary fig-volume tbl-assumptions tbl-baselines tbl-benchmark-swap
  tbl-cash tbl-cost-ratios tbl-dictionary tbl-errors tbl-explorer tbl-features tbl-finalists
  tbl-implied tbl-leaks tbl-lift tbl-log tbl-odd-codes tbl-options tbl-overfit tbl-periods
  tbl-priced tbl-provenance tbl-ratings tbl-reach tbl-scorecard tbl-slice-table tbl-special-codes
  tbl-swap tbl-test tbl-thresholds tbl-vintages
]]

local known, drawn = {}, {}
for id in EXHIBITS:gmatch("%S+") do known[id] = true end

local survey = {
  FloatRefTarget = function(float) drawn[float.identifier] = true end,
  Div = function(div) drawn[div.identifier] = true end,
}

-- An exhibit that does not apply to a study is not drawn, so " (@fig-x)" must go with it.
local function without_absent_references(line)
  for at = #line - 1, 3, -1 do
    local cite, after = line[at], line[at + 1]
    local id = cite and cite.t == "Cite" and cite.citations[1].id or ""
    local absent = known[id] and not drawn[id]
    if absent and line[at - 1].text == "(" and after.t == "Str" and after.text:match("^%)") then
      after.text = after.text:sub(2)
      for _ = 1, 3 do line:remove(at - 2) end
    end
  end
  return line
end

return { survey, { Inlines = without_absent_references } }
