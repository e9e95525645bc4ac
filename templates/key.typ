// Some pages of the key. `key_content` in grader/course/printed_key.py says what `key` holds.
#import "page.typ": paper, worth, wrappable
#let key = json(sys.inputs.content)
#let letter(place) = numbering("(a)", place + 1)
#let is-set = key.exercises.len() > 1

#show: paper.with(
  key.paper, key.title + ": key", margin: 14mm,
  footer: () => ([#key.title: key. Not for students.], [Page #(key.pages_before + here().page())]),
)
#set text(8.5pt)
#set par(leading: 0.45em)

#if key.pages_before == 0 [
  = #key.title: key
  #set text(9.5pt)
  Check the variant code first. Under each answer is the range to accept, ends included; where there are several,
  the answer must be in all of them (± is an interval's half-width). An answer outside its range may still follow
  from the student's own earlier slip, for which `grader grade` gives credit.

  #for (place, exercise) in key.exercises.enumerate() [
    *#if is-set [#(place + 1). ]#exercise.title.*
    #exercise.parts.enumerate().map(((place, part)) => box[#letter(place) #raw(part.label), #worth(part.points)]).join("; ").

  ]
  #v(1em)
]

// Five answers fit in a row. A long one, such as an interval, takes the room of two, for every student alike.
#let is-long(lines) = lines.len() > 3 or lines.any(line => line.clusters().len() > 21)
#let wide = key.exercises.enumerate().map(((at, exercise)) => range(exercise.parts.len()).map(place => {
  key.students.any(student => is-long(student.variants.at(at).at(1).at(place)))
}))
#let answer(place, (shown, ..ranges), is-wide) = {
  box(width: if is-wide { 39.8% } else { 19.9% }, baseline: top, inset: (right: 1mm), {
    set par(leading: 0.45em)
    [#letter(place) #strong(shown)]
    if ranges != () { linebreak() + ranges.map(range => range.replace(" ", "\u{a0}")).join(", ") }
  })
}

#let may-break = key.exercises.map(exercise => exercise.parts.len()).sum() > 60
#for student in key.students {
  block(width: 100%, spacing: 0pt, inset: (y: 5pt), stroke: (top: 0.4pt), breakable: may-break, grid(
    columns: (34mm, 1fr), column-gutter: 2mm, row-gutter: 8pt,
    ..for (place, (code, answers)) in student.variants.enumerate() {
      let whose = if place == 0 {
        if student.name != "" { strong(wrappable(student.name, 18)) + linebreak() }
        wrappable(student.id, 20) + if is-set or student.name == "" or student.id.len() > 9 { linebreak() } else { " · " }
      }
      (
        [#whose#if is-set [Exercise #(place + 1): ]#raw(code)],
        { set par(leading: 0.75em); answers.enumerate().map(pair => answer(..pair, wide.at(place).at(pair.at(0)))).join() },
      )
    },
  ))
}
