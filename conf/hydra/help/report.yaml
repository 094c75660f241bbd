defaults:
  - default

template: |
  Write a sweep's table (Markdown, CSV, LaTeX) and its plots.

    python -m dcrfae.report input=FOLDER [output=FOLDER] [metric=test.all]

    input   a folder with runs in it, at any depth
    output  where the files go; by default, report/ in the input
    metric  the column that is plotted; by default the first, dev.le10

  Current values:

  $CONFIG
