-- The PDF and MODEL_CARD.md are read away from the site, where a relative link leads nowhere.

local function with_absolute_links(doc)
  local address = doc.meta.study.address
  return doc:walk({
    Link = function(link)
      if link.target:match("^#") or link.target:match("^%a[%w+.-]*:") then return end
      if not address then return link.classes:includes("source") and {} or link.content end
      local page = link.target:gsub("^[./]*", ""):gsub("%.qmd", ".html")
      link.target = pandoc.utils.stringify(address) .. page
      return link
    end,
  })
end

local function write_model_card(doc)
  -- Quarto passes the site's navigation through each page, in hidden blocks.
  local card = with_absolute_links(doc):walk({
    Div = function(div) return (div.classes:includes("hidden") or div.classes:includes("cell")) and {} or div.content end,
    Span = function(span) return span.content end,
    -- In a span, a bare address is written as an ordinary link, and not in angle brackets.
    Link = function(link) return pandoc.Link({ pandoc.Span(link.content) }, link.target) end,
    RawBlock = function() return {} end,
  })
  card.blocks:insert(1, pandoc.Header(1, pandoc.utils.stringify(doc.meta.title)))
  local directory = quarto.project.output_directory
  pandoc.system.make_directory(directory, true)
  local file = assert(io.open(directory .. "/MODEL_CARD.md", "wb"))
  file:write(pandoc.write(pandoc.Pandoc(card.blocks), "gfm", { wrap_text = "none" }))
  file:close()
end

function Pandoc(doc)
  if quarto.doc.is_format("typst") then return with_absolute_links(doc) end
  if quarto.doc.input_file:match("MODEL_CARD%.qmd$") then write_model_card(doc) end
end
