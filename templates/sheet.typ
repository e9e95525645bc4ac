// One student's sheet. `Sheets` in grader/course/printed_sheet.py says what `sheet` holds: never a key.
#import "markup.typ": fitted, markup
#import "page.typ": paper, soft, wash, whose, worth, wrappable
// The header and footer call this and do not use `sheet`: see `paper`.
#let this-sheet() = json(sys.inputs.content)
#let sheet = this-sheet()

#let rule(weight) = table.hline(stroke: weight)

// A few observations run across the page.
#let across(rows, titles) = table(
  columns: rows.len() + 1,
  align: (x, _) => horizon + if x == 0 { left } else { right },
  inset: (x: 4.5pt, y: 4pt),
  rule(0.8pt),
  table.header(..("Observation", ..rows.map(row => row.at(0))).map(text.with(9pt, soft))),
  rule(0.4pt),
  ..for axis in (0, 1) { (titles.at(axis), ..rows.map(row => row.at(axis + 1))) },
  rule(0.8pt),
)

// More stand in blocks side by side, and a page can end after any row of blocks.
#let down(rows, titles, digits) = {
  let abreast = if digits > 9 or titles.any(title => title.split().any(word => word.len() > 12)) { 3 } else { 4 }
  let blocks = rows.chunks(if rows.len() > 15 * abreast { 10 } else { calc.ceil(rows.len() / abreast) }).map(rows => table(
    columns: (auto, 1fr, 1fr),
    align: right + bottom,
    inset: (x: 2.5pt, y: 2.9pt),
    rule(0.8pt),
    table.header(..("Obs.", ..titles).map(title => text(8.5pt, hyphenate: true, par(leading: 0.4em, wrappable(title, 14))))),
    rule(0.4pt),
    ..for (number, x, y) in rows { (text(8.5pt, soft, number), x, y) },
    rule(0.8pt),
  ))
  for band in blocks.chunks(abreast) {
    block(breakable: false, grid(columns: (1fr,) * abreast, gutter: 4mm, ..band))
  }
}

#let data(rows, titles) = {
  set text(10pt)
  let digits = calc.max(2, ..rows.map(row => calc.max(row.at(1).clusters().len(), row.at(2).clusters().len())))
  // How many columns of such numbers fit beside the titles.
  let most = calc.floor(365 / (4.7 * digits + 9))
  if rows.len() > 2 * most { return down(rows, titles, digits) }
  for strip in rows.chunks(calc.ceil(rows.len() / calc.ceil(rows.len() / most))) {
    block(breakable: false, across(strip, titles))
  }
}

#let picture(plot, width) = box({
  let unit = width / plot.width
  set text(plot.font_size * unit, top-edge: "baseline")
  // Each line of a title comes with its middle (in a legend, its start) and its baseline.
  let line-at(side, (x, y, words)) = place(
    top + left, dx: x * unit - if side == center { width / 2 } else { 0pt }, dy: y * unit, box(width: width, align(side, words)),
  )
  image(bytes(plot.svg), format: "svg", alt: plot.alt, width: width)
  for line in plot.x_title { line-at(center, line) }
  for line in plot.legend { line-at(left, line) }
  place(top + left, rotate(-90deg, origin: top + left, box(width: width, for line in plot.y_title { line-at(center, line) })))
})

#let plots(plots) = for pair in plots.chunks(2) {
  let width = if plots.len() == 1 { 95mm } else { 84mm }
  block(breakable: false, grid(columns: pair.len(), gutter: 2mm, align: bottom, ..pair.map(plot => picture(plot, width))))
}

#let display(shown, titles) = {
  set align(center)
  if shown.kind == "table" { data(shown.rows, titles) }
  else if shown.kind == "plots" { plots(shown.plots) }
  else if shown.kind == "sums" { par(leading: 0.9em, shown.sums.map(sum => box(markup(sum))).join(h(1.4em, weak: true) + " ")) }
  else if shown.kind == "output" {
    set par(leading: 0.45em)
    block(width: 100%, fill: wash, inset: 8pt, breakable: false, align(left, fitted(raw(shown.text, block: true))))
  } else { align(left)[Your data are in #raw(shown.text). Use software for the calculations.] }
}

#let question(number, part) = block(above: 1.25em, breakable: part.is_long, grid(
  columns: (8mm, 1fr, if part.kind == "choice" { 36mm } else { 54mm }),
  column-gutter: (0mm, 5mm),
  strong(numbering("(a)", number)),
  {
    markup(part.text)
    markup(part.how)
    if part.options != () { enum(numbering: "A.", indent: 0pt, spacing: 0.7em, ..part.options.map(markup)) }
  },
  block(width: 100%, height: 12.5mm, stroke: 0.6pt, radius: 2pt, inset: (x: 4pt, y: 3.5pt), breakable: false, {
    set text(9pt, soft)
    set par(leading: 0.35em)
    let label = raw(wrappable(part.label, if part.kind == "choice" { 21 } else { 32 }))
    let points = text(8pt, worth(part.points))
    let has-room = part.label.len() <= if part.kind == "choice" { 14 } else { 25 }
    label
    place(right + if has-room { top } else { bottom }, points)
  }),
))

#let exercise(problem, number) = {
  block(above: 1.6em, sticky: true, grid(
    columns: (1fr, auto), gutter: 1em, align: bottom,
    heading(level: 2, if number != none [#number. #problem.title] else if problem.title == sheet.title [The problem] else { problem.title }),
    text(10pt)[#worth(problem.points) · variant #raw(problem.code)],
  ))
  markup(problem.story)
  markup(problem.model)
  for shown in problem.displays { block(width: 100%, spacing: 1.2em, display(shown, problem.titles)) }
  if problem.rule != none {
    block(width: 100%, stroke: (left: 1.5pt + soft), inset: (left: 8pt, y: 2pt), spacing: 1.3em, breakable: false, text(10pt, markup(problem.rule)))
  }
  for (place, part) in problem.parts.enumerate() { question(place + 1, part) }
}

#show: paper.with(
  sheet.paper, sheet.title + ": " + (sheet.student.name + " " + sheet.student.id).trim(),
  header: () => (this-sheet().title, whose(this-sheet().student)),
  footer: () => (
    [Variant #this-sheet().problems.map(problem => raw(problem.code)).join(" · ")],
    {
      let (now, last) = (here().page(), counter(page).final().at(0))
      [#if now < last [#strong[Continued]#h(1.5em)]Page #now of #last]
    },
  ),
)

= #sheet.title
#block(width: 100%, above: 1.1em, inset: (bottom: 7pt), stroke: (bottom: 1pt), grid(
  columns: (auto, 1fr, auto, auto), gutter: 0.7em, align: bottom,
  text(9pt, soft)[Name],
  if sheet.student.name != "" { strong(sheet.student.name) } else { v(7mm) },
  text(9pt, soft)[ID],
  strong(sheet.student.id.replace(regex(".{32}"), line => line.text + "\n").trim()),
))
#markup(sheet.instructions)
#for (place, problem) in sheet.problems.enumerate() {
  if place > 0 { pagebreak() }
  exercise(problem, if sheet.problems.len() > 1 { place + 1 })
}
