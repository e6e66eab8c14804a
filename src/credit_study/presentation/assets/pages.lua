-- Lets one set of pages serve as both a website and a single PDF.

local scripted = false

local survey = {
  Div = function(div)
    if div.classes:includes("cell-output") and not div.classes:includes("cell-output-markdown") then
      div:walk({ RawBlock = function(raw) scripted = scripted or raw.text:find("<script") end })
    end
  end,
}

-- A cell that gives only Markdown, as an exhibit does, is part of the page's own text.
local function without_cell(div)
  if #div.classes ~= 1 or div.classes[1] ~= "cell" then return end
  local blocks = pandoc.Blocks({})
  for _, output in ipairs(div.content) do
    if output.t ~= "Div" or not output.classes:includes("cell-output-markdown") then return end
    blocks:extend(output.content)
  end
  return blocks
end

-- Quarto fetches jQuery and RequireJS for any HTML output, even a data frame.
local function without_unused_scripts(meta)
  if scripted or not meta["header-includes"] then return end
  meta["header-includes"] = meta["header-includes"]:filter(function(include)
    local text = include[1] and include[1].text or ""
    return not text:find("require.min.js", 1, true)
  end)
end

local function for_web(doc)
  without_unused_scripts(doc.meta)
  -- Without front matter, the browser's tab would show the file's name.
  if quarto.doc.input_file:match("index%.qmd$") then
    doc.meta.title = doc.meta.study.title
  elseif doc.meta.title then
    doc.meta.authors, doc.meta["by-author"], doc.meta["by-affiliation"] = nil, nil, nil
    doc.meta.pagetitle = pandoc.utils.stringify(doc.meta.title)
  end
  return doc
end

local for_print = {
  Link = function(link)
    link.target = link.target:gsub("^[%w_./-]*%.qmd#", "#"):gsub("^[%w_./-]-([%w_-]+)%.qmd$", "#sec-%1")
    return link
  end,
  Div = function(div)
    if div.classes:includes("answer") then
      return { pandoc.RawBlock("typst", "#answer["), div, pandoc.RawBlock("typst", "]") }
    end
  end,
}

return {
  survey,
  { Div = without_cell },
  quarto.doc.is_format("typst") and for_print or { Pandoc = for_web },
}
