#let blue = rgb("#1b6299")
#let pale-blue = rgb("#8fb3d1")
#let grey = rgb("#59636c")
#let ink = rgb("#1d252c")
#let sans = "Source Sans 3"

#let answer(body) = block(sticky: true, above: 1.2em, below: 1.2em, text(size: 1.1em, body))

#let key-figures(..cells) = block(above: 1.2em, below: 1.2em, grid(
  columns: (1fr,) * calc.quo(cells.pos().len(), 2),
  column-gutter: 1.2em,
  ..cells.pos().chunks(2).map(((value, what)) => block(
    width: 100%, stroke: (top: 1pt + ink), inset: (top: 0.7em),
    stack(spacing: 0.6em,
      text(font: sans, size: 19pt, weight: 600, fill: blue, value),
      { set par(leading: 0.45em); text(font: sans, size: 8.5pt, fill: grey, what) }),
  )),
))

// A row has a section, cells that are each a value and its interval, and the length of its bar.
// Only a long table may break across pages.
#let study-table(headings, worded, bars, rows, padding: 3.2pt) = {
  set text(font: sans, size: 8.6pt, number-width: "tabular")
  set par(leading: 0.45em)
  // A word too long for any column may break anywhere.
  show regex("[^\\s\u{200b}]{32,}"): word => word.text.clusters().join(sym.zws)
  let last = worded.len() - 1
  let columns = range(last + 1)
  let bar-room(x) = if x == bars { 46pt } else { 0pt }
  let main(bold, words) = text(weight: if bold { 600 } else { 400 }, words)
  let aside(words) = text(size: 0.85em, fill: grey, words)
  let before(x) = if x == 0 { 0pt } else if worded.at(x) and not worded.at(x - 1) { 10pt } else { 4pt }
  let widest(x, written) = calc.max(..rows.map(row => measure(written(row.cells.at(x))).width))

  block(width: 100%, breakable: rows.len() > 20, layout(page => {
    let heads = headings.map(head => measure(main(true, head)).width)
    let values = columns.map(x => widest(x, cell => main(true, cell.first())) + bar-room(x))
    let asides = columns.map(x => widest(x, cell => aside(cell.last())))
    let needed(join) = columns.map(x => calc.max(heads.at(x), join(values.at(x), asides.at(x))) + before(x) + 5pt)
    // Intervals go beside their values where there is room, and otherwise under them.
    let beside = needed((value, interval) => value + interval + 5pt)
    let roomy = beside.sum() < page.width
    let widths = if roomy { beside } else { needed(calc.max) }
    let spare = (page.width - widths.sum()) / widths.len()
    let cell(row, x) = {
      let (value, interval) = row.cells.at(x)
      main(row.bold, value)
      if x == bars { box(width: bar-room(x), inset: (left: 4pt), align(left, rect(width: row.bar * 100%, height: 5.5pt, fill: pale-blue))) }
      if roomy and asides.at(x) > 0pt { box(width: asides.at(x) + 5pt, aside(interval)) }
      else if interval != "" { linebreak(); aside(interval) }
    }
    let line(y, row) = {
      if row.section != "" and (y == 0 or rows.at(y - 1).section != row.section) {
        (table.cell(colspan: last + 1, align: left, inset: (top: padding + 3pt, bottom: padding, x: 0pt), text(weight: 600, fill: blue, row.section)),)
      }
      columns.map(x => cell(row, x))
    }
    table(
      columns: if spare > 0pt { widths.map(width => width + spare) } else if worded.last() { (auto,) * last + (1fr,) } else { widths.len() },
      align: (x, y) => (if worded.at(x) { left } else { right }) + (if y == 0 { bottom } else { top }),
      inset: (x, y) => (y: padding, left: before(x), right: if x == last { 0pt } else { 4pt }),
      stroke: (x, y) => if y > 0 { (top: if y == 1 { 0.6pt + ink } else { 0.3pt + rgb("#d5dde3") }) },
      table.header(..headings.map(head => main(true, head))),
      ..rows.enumerate().map(((y, row)) => line(y, row)).flatten(),
      table.hline(stroke: 0.6pt + ink),
    )
  }))
}

// The same in two columns, parted between sections, so that a scorecard keeps to one page.
#let study-halves(headings, worded, bars, rows) = {
  let starts = range(1, rows.len()).filter(y => rows.at(y).section != rows.at(y - 1).section)
  if rows.len() < 24 or starts.len() == 0 { return study-table(headings, worded, bars, rows) }
  let middle = starts.sorted(key: y => calc.abs(2 * y - rows.len())).first()
  let halves = (rows.slice(0, middle), rows.slice(middle))
  block(breakable: rows.len() > 84, grid(
    columns: (1fr, 1fr),
    column-gutter: 1.6em,
    ..halves.map(half => study-table(headings, worded, bars, half, padding: 2.5pt)),
  ))
}

// These four lay out the case study's great-tables tables, for exhibits.lua.
#let group-heading(body) = pad(top: 3pt, text(weight: 600, fill: blue, body))
#let interval(body) = { linebreak(); text(size: 0.85em, weight: 400, fill: grey, body) }
#let side-by-side(..tables) = grid(columns: (1fr,) * tables.pos().len(), column-gutter: 1.6em, ..tables)

// Spare width goes between the columns. Only a long table may break across pages.
#let fill-width(count, body) = layout(page => {
  let padded(gap) = {
    set par(leading: 0.45em)
    set text(number-width: "tabular")
    set table.hline(stroke: 0.6pt + ink)
    set table(inset: (x, y) => (y: 3pt, left: if x == 0 { 0pt } else { gap }, right: 0pt))
    block(stroke: (bottom: 0.6pt + ink), body)
  }
  let spare = page.width - measure(padded(0pt)).width - 0.1pt
  let laid-out = padded(calc.max(10pt, spare / calc.max(count - 1, 1)))
  block(breakable: measure(laid-out, width: page.width).height > 15cm, laid-out)
})

#let contents() = {
  v(1.5em)
  block(breakable: false, {
    set text(font: sans, size: 9.5pt)
    set outline.entry(fill: repeat(text(fill: grey)[.], gap: 0.2em))
    show outline.entry: set block(above: 0.55em)
    block(below: 0.8em, text(size: 12pt, weight: 600)[Contents])
    outline(title: none, depth: 1)
  })
}

#let article(title: none, subtitle: none, authors: (), doc, ..unused) = {
  set document(title: title)
  set page(paper: "a4", margin: (x: 2.2cm, top: 2cm, bottom: 2cm), footer: context {
    set text(font: sans, size: 8pt, fill: grey)
    if here().page() > 1 { title }
    h(1fr)
    counter(page).display()
  })
  set text(font: "Source Serif 4", size: 10pt, fill: ink, lang: "en", region: "gb", hyphenate: false)
  set par(justify: false, leading: 0.68em, spacing: 1.15em)
  set list(spacing: 0.75em)
  set heading(numbering: (..levels) => if levels.pos().len() == 1 { numbering("1", ..levels) })
  show heading: set text(font: sans, weight: 600)
  show heading.where(level: 1): set text(size: 17pt)
  show heading.where(level: 1): set block(above: 2em, below: 0.8em)
  show heading.where(level: 2): it => block(above: 1.4em, below: 0.7em, sticky: true, text(size: 12pt, it.body))
  show regex("\\d+–\\d+"): box
  set image(width: 100%)
  set table(stroke: (x, y) => if y > 0 { (top: if y == 1 { 0.6pt + ink } else { 0.3pt + rgb("#d5dde3") }) })
  show table: set text(font: sans, size: 8.6pt)
  show raw.where(block: true): set text(size: 7.6pt)
  show link: set text(fill: blue)
  show ref: set text(fill: blue)
  show figure: set block(above: 1.5em, below: 1.5em)
  show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
  show figure.caption: it => block(width: 100%, sticky: true, breakable: false, above: 0pt, below: 0pt, {
    set text(font: sans, size: 8.8pt, fill: grey)
    set par(leading: 0.5em)
    show strong: set text(fill: ink)
    align(left, it)
  })

  text(font: sans, size: 28pt, weight: 600, title)
  block(above: 1.3em, text(font: sans, size: 12pt, fill: grey, subtitle))
  for author in authors { block(text(font: sans, size: 11pt, author.name)) }
  doc
}
