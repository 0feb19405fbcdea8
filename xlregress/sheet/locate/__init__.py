"""Where the table lies among the cells: the only place that decides.

`blocks` finds a table's columns in a file or a selection; a typed range has said that already.
`layout` then gives each row a role, by asking `heading`, `ending` and `summaries` in turn. A role
that is not certain becomes a question.
"""
