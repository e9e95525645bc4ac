// What sheets and the key share. A character that these fonts lack comes from any installed font.
#let fonts = ("Libertinus Serif", "Noto Serif", "Noto Naskh Arabic", "Noto Serif Hebrew", "Noto Serif Devanagari")
#let soft = luma(35%)
#let wash = luma(95%)

#let worth(points) = [#points point#if points != "1" [s]]
// Lets a long word, such as an id that is an email address, break where it must.
#let wrappable(words, most) = words.replace(regex("[!-~]{" + str(most + 1) + ",}"), word => {
  word.text.clusters().chunks(most).map(array.join).join(sym.zws)
})
// A box keeps an Arabic or Hebrew name from changing places with the id beside it.
#let whose(student) = [#if student.name != "" [#box(student.name)#h(0.7em)]#box(student.id)]

// Typst reuses the last sheet's layout of a question only if all the styles around it are the same.
// So the title is set apart from the body, and `header` and `footer` should hold nothing of one student.
#let paper(size, title, header: none, footer: none, margin: 20mm, body) = {
  { set document(title: title, date: none) }
  set text(font: fonts, size: 11pt, lang: "en")
  let running(left, right) = text(9pt, soft, [#left#h(2em)#h(1fr)#box(right)])
  set page(
    paper: (a4: "a4", letter: "us-letter").at(size),
    margin: (x: margin, y: 20mm),
    header: context if here().page() > 1 and header != none { running(..header()) },
    footer: context running(..footer()),
  )
  set par(leading: 0.58em, spacing: 0.9em)
  set table(stroke: none, inset: (x: 6pt, y: 3.6pt))
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show heading.where(level: 1): set text(17pt)
  show heading.where(level: 2): set text(13pt)
  show link: underline
  body
}
