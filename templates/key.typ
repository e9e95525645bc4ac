// Some pages of the key. `key_content` in grader/course/printed_key.py says what `key` holds.
#import "page.typ": paper, soft, worth
#let key = json(bytes(sys.inputs.content))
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
  Check the variant code first. Under each answer is the range to accept, ends included. An interval needs both
  ends and its half-width (±) in range; an equation needs both its intercept and its slope. An answer outside
  the range may still follow from the student's own earlier slip: `grader grade` gives credit for that.

  #for (place, exercise) in key.exercises.enumerate() [
    *#if is-set [#(place + 1). ]#exercise.title.*
    #exercise.parts.enumerate().map(((place, part)) => box[#letter(place) #raw(part.label), #worth(part.points)]).join("; ").

  ]
]

// A letter is needed in each cell only where the answers take several rows.
#let most = calc.max(..key.exercises.map(exercise => exercise.parts.len()))
#let abreast = calc.ceil(most / calc.ceil(most / 6))
#let answer(place, (shown, ..ranges)) = [#letter(place) #strong(shown)#for range in ranges { "\n" + range }]

#for student in key.students {
  block(width: 100%, spacing: 0pt, inset: (y: 4.5pt), stroke: (top: 0.4pt), breakable: key.exercises.map(exercise => exercise.parts.len()).sum() > 60, grid(
    columns: (38mm,) + (1fr,) * abreast, column-gutter: 1.5mm, row-gutter: 7pt,
    ..for (place, (code, answers)) in student.variants.enumerate() {
      let rows = calc.ceil(answers.len() / abreast)
      (grid.cell(rowspan: rows, {
        if place == 0 { if student.name != "" { strong(student.name) + linebreak() }; box(student.id) + " · " }
        if is-set [#(place + 1): ]
        raw(code)
      }),)
      answers.enumerate().map(pair => answer(..pair))
      ([],) * (rows * abreast - answers.len())
    },
  ))
}
