-- The case study's key figures in both formats, and its great-tables tables in the PDF.

local for_pdf = quarto.doc.is_format("typst")
local function typst(code) return pandoc.RawBlock("typst", code) end

-- Each paragraph is a figure in bold, and then its label.
local function format_key_figures(div)
  if not div.classes:includes("key-figures") then return end
  local parts = {}
  for _, paragraph in ipairs(div.content) do
    local value = paragraph.content:remove(1).content
    local function write(inlines) return pandoc.write(pandoc.Pandoc({ pandoc.Plain(inlines) }), FORMAT) end
    local template = for_pdf and "[%s], [%s]," or "<div><dt>%s</dt><dd>%s</dd></div>"
    local first, second = write(value), write(paragraph.content)
    table.insert(parts, for_pdf and template:format(first, second) or template:format(second, first))
  end
  if for_pdf then return typst("#key-figures(" .. table.concat(parts) .. ")") end
  return pandoc.RawBlock("html", '<dl class="key-figures">' .. table.concat(parts) .. "</dl>")
end

local function wrap(content, opening)
  return pandoc.Inlines({ pandoc.RawInline("typst", opening) }) .. content .. { pandoc.RawInline("typst", "]") }
end

local function style_cells(rows, is_header)
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row.cells) do
      local classes, content = cell.classes, pandoc.utils.blocks_to_inlines(cell.contents)
      cell.alignment = classes:includes("gt_right") and "AlignRight" or classes:includes("gt_center") and "AlignCenter" or "AlignLeft"
      if classes:includes("gt_group_heading") then content = wrap(content, "#group-heading[") end
      if is_header then content = wrap(content, "#strong[") end
      cell.attr.identifier, cell.contents = "", { pandoc.Plain(content) }
    end
  end
end

-- Quarto's own conversion starts a process for each table, to inline the CSS that these do not have.
local function convert_tables(raw)
  if not (for_pdf and raw.text:match('^<div class="tables">')) then return end
  local blocks = pandoc.Blocks({ typst("#side-by-side(") })
  pandoc.read(raw.text, "html"):walk({
    Span = function(span) return span.classes:includes("small") and wrap(span.content, "#interval[") or span.content end,
    Table = function(tbl)
      style_cells(tbl.head.rows, true)
      for _, body in ipairs(tbl.bodies) do
        body.body, body.head = body.head .. body.body, {}
        style_cells(body.body)
      end
      style_cells(tbl.foot.rows)
      for _, column in ipairs(tbl.colspecs) do column[2] = nil end
      tbl.attr = pandoc.Attr("", { "typst:no-figure" })
      blocks:extend({ typst(("fill-width(%d)["):format(#tbl.colspecs)), tbl, typst("],") })
    end,
  })
  blocks:insert(typst(")"))
  return blocks
end

return { { Div = format_key_figures, RawBlock = convert_tables } }
