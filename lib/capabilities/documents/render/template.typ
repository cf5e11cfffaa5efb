// Lays out the JSON of model.mjs. Its strings are only ever shown, and never evaluated.
#let data = json(bytes(sys.inputs.document))
#let color(name) = rgb(data.colors.at(name))

#set document(title: data.title)
#set page(paper: data.paper, margin: 22mm, footer: context {
  align(center, text(8.5pt, color("muted"), counter(page).display("1 / 1", both: true)))
})
#set text(10.5pt, color("ink"), font: data.fonts, lang: data.language, region: data.region)
// Fixed, so that lines in different scripts share a baseline.
#set text(top-edge: 0.72em)
#set par(leading: 0.72em, spacing: 1.15em)
#set list(indent: 0.4em, spacing: 0.8em, marker: ([•], [–]))
#set enum(indent: 0.4em, spacing: 0.8em)
#show heading: set block(above: 1.5em, below: 0.85em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(14.5pt)
#show heading.where(level: 3): set text(12pt)
#show raw: set text(font: ("DejaVu Sans Mono", ..data.fonts))
#show raw.where(block: false): set text(1.1em)
#show link: it => underline(offset: 2pt, text(color("accent"), it))
#show figure.caption: set text(9pt, color("muted"))

// A word too long for its line, such as an address or a hash, may break anywhere. The marks
// around it keep its pieces in order in a right-to-left paragraph. A gap of no width would be dropped.
#show regex("[!-~]{28,}"): it => "\u{2066}" + it.text.clusters().join(h(0.001pt)) + "\u{2069}"

#let picture(node) = layout(room => {
  let (path, width, height) = data.pictures.at(node.image)
  let scale = calc.min(0.75, room.width.pt() / width, 500 / height)
  image(path, width: width * scale * 1pt, alt: node.alt)
})

#let inline(node) = {
  if node.type == "break" { return linebreak() }
  if node.type == "image" { return box(picture(node)) }
  let body = if "code" in node { highlight(fill: color("shade"), raw(node.text)) } else { [#node.text] }
  if "raised" in node { body = super(body) }
  if "struck" in node { body = strike(body) }
  if "italic" in node { body = emph(body) }
  if "bold" in node { body = strong(body) }
  if "href" in node { body = link(node.href, body) }
  body
}

#let inlines(nodes) = [#nodes.map(inline).join()]

#let checkbox(checked) = box(width: 0.75em, height: 0.75em, radius: 1.5pt, stroke: 0.6pt + color("muted"), {
  if checked {
    let tick = (curve.move((20%, 52%)), curve.line((42%, 74%)), curve.line((80%, 26%)))
    place(left, curve(stroke: 1pt + color("accent"), ..tick))
  }
})

#let grid-of(node) = {
  let sides = ("left": left, "center": center, "right": right)
  set text(9.5pt * calc.max(node.scale, data.smallestScale))
  show table.cell.where(y: 0): set text(weight: "bold")
  table(
    columns: node.shares.map(share => share * 1fr),
    align: node.align.map(side => if side == none { start } else { sides.at(side) }),
    inset: (x: 0.55em, y: 0.65em),
    stroke: (_, _) => (bottom: 0.5pt + color("rule")),
    fill: (_, y) => if y == 0 { color("shade") },
    table.header(..node.rows.first().map(inlines)),
    ..node.rows.slice(1).map(row => row.map(inlines)).flatten(),
  )
}

#let blocks(nodes) = for node in nodes {
  let is-rtl = node.at("rtl", default: false)
  set text(dir: if is-rtl { rtl } else { ltr })
  if node.type == "heading" {
    heading(level: node.level, inlines(node.content))
  } else if node.type == "paragraph" {
    inlines(node.content)
    parbreak()
  } else if node.type == "figure" {
    figure(picture(node), numbering: none, caption: if node.alt != "" { node.alt })
  } else if node.type == "code" {
    let code = raw(node.text, block: true, lang: if node.language != "" { node.language })
    block(width: 100%, inset: 9pt, radius: 4pt, fill: color("shade"), code)
  } else if node.type == "quote" {
    let side = if is-rtl { "right" } else { "left" }
    set text(color("muted"))
    block(width: 100%, inset: ((side): 11pt, y: 3pt), stroke: ((side): 2pt + color("rule")), blocks(node.blocks))
  } else if node.type == "list" {
    let items = node.items.map(item => {
      if item.checked != none { checkbox(item.checked) + h(0.45em) }
      [#blocks(item.blocks)]
    })
    set list(marker: none, body-indent: 0pt) if node.items.all(item => item.checked != none)
    block(width: 100%, if node.start == none { list(..items) } else { enum(start: node.start, ..items) })
  } else if node.type == "table" {
    grid-of(node)
  } else {
    line(length: 100%, stroke: 0.5pt + color("rule"))
  }
}

#blocks(data.blocks)
