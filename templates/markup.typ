// Sets the trees of grader/render/typst_markup.py and typst_maths.py. A string in them is only ever text.

#let sides = (left: left, center: center, right: right)
#let sizes = (display: math.display, inline: math.inline, script: math.script, sscript: math.sscript)

// Makes a body that is too wide for the page smaller.
#let fitted(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { body } else { scale(room.width / width * 100%, reflow: true, box(width: width, body)) }
})

#let maths(node) = {
  if type(node) == str { return [#node] }
  let (kind, ..rest) = node
  let attach(base) = math.attach(base, ..for (place, script) in rest.at(1) { ((place): maths(script)) })
  if kind == "row" { for part in rest { maths(part) } + [] }
  else if kind == "symbol" { [#symbol(rest.at(0))] }
  else if kind == "tight" { math.class("normal", symbol(rest.at(0))) }
  else if kind == "upright" { math.upright(symbol(rest.at(0))) }
  else if kind == "tall" { math.stretch(symbol(rest.at(0)), size: rest.at(1) * 1em) }
  else if kind == "operator" { math.op(rest.at(0)) }
  else if kind == "space" { h(rest.at(0) * 1em) }
  else if kind == "colour" { text(rgb(rest.at(0)), maths(rest.at(1))) }
  else if kind == "size" { sizes.at(rest.at(0))(maths(rest.at(1)), cramped: false) }
  else if kind == "aligned" {
    // Typst aligns at each & alternately right and left, as LaTeX does.
    math.mat(delim: none, row-gap: 0.6em, ..rest.at(0).map(row => (math.display(row.map(maths).join($&$.body)),)))
  } else if kind == "matrix" {
    math.mat(delim: none, column-gap: 1em, align: sides.at(rest.at(1)), ..rest.at(0).map(row => row.map(maths)))
  } else {
    let body = maths(rest.at(0))
    if kind == "scripts" { attach(math.scripts(body)) }
    else if kind == "attached" { attach(body) }
    else if kind == "limits" { attach(math.limits(body)) }
    else if kind == "accent" {
      let mark = rest.at(1)
      let brace = ("⏞": math.overbrace, "⏟": math.underbrace, "⎴": math.overbracket, "⎵": math.underbracket, "⏜": math.overparen, "⏝": math.underparen)
      if mark in brace { brace.at(mark)(body) } else { math.accent(body, mark) }
    }
    else if kind == "fraction" { math.frac(body, maths(rest.at(1))) }
    else if kind == "stack" { math.vec(delim: none, body, maths(rest.at(1))) }
    else if kind == "root" { math.root(if rest.at(1) != none { maths(rest.at(1)) }, body) }
    else if kind == "struck" { math.cancel(body, inverted: rest.at(1), cross: rest.at(2)) }
    else if kind == "boxed" { h(3pt) + box(stroke: 0.5pt, outset: (y: 3pt), inset: (x: 3pt), math.equation(alt: "boxed", body)) + h(3pt) }
    else {
      (fenced: math.lr, overline: math.overline, underline: math.underline, hidden: hide, bold: math.bold, italic: math.italic).at(kind)(body)
    }
  }
}

#let markup(node) = {
  if type(node) == str { return [#node] }
  let (kind, ..rest) = node
  if kind == "row" { for part in rest { markup(part) } + [] }
  else if kind == "formula" {
    let (body, alt, is-display) = rest
    let formula = math.equation(block: is-display, alt: alt, maths(body))
    if is-display { align(center, fitted(formula)) } else { formula }
  } else if kind in ("paragraph", "heading") {
    let (body, is-leftwards) = rest
    set text(dir: rtl) if is-leftwards
    if kind == "heading" { block(sticky: true, above: 1.2em, strong(markup(body))) } else { parbreak() + markup(body) + parbreak() }
  }
  else if kind == "em" { emph(markup(rest.at(0))) }
  else if kind == "strong" { strong(markup(rest.at(0))) }
  else if kind == "blockquote" { pad(left: 1.5em, markup(rest.at(0))) }
  else if kind == "code" { raw(rest.at(0), block: rest.at(1)) }
  else if kind == "link" { link(rest.at(1), markup(rest.at(0))) }
  else if kind == "hardbreak" { linebreak() }
  else if kind == "hr" { line(length: 100%, stroke: 0.4pt) }
  else if kind == "list" {
    let (items, start) = rest
    if start == none { list(..items.map(markup)) } else { enum(start: start, ..items.map(markup)) }
  } else if kind == "table" {
    let ((head, ..body), aligned) = rest
    align(center, block(breakable: body.len() > 12, table(
      columns: head.len(), align: aligned.map(side => sides.at(side)),
      table.hline(stroke: 0.8pt), table.header(..head.map(markup)), table.hline(stroke: 0.4pt),
      ..body.join(default: ()).map(markup), table.hline(stroke: 0.8pt),
    )))
  } else { panic("unknown markup", kind) }
}
