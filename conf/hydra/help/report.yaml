defaults:
  - default

template: |
  Write a sweep's table (Markdown, CSV, LaTeX) and its plots (PNG, PDF).
  A sweep over languages also gets a table with a column for each, and their mean.

    python -m dcrfae.report input=FOLDER [output=FOLDER] [metric=test.all]

    input   a folder with runs in it, at any depth
    output  where the files go; by default, report/ in the input
    metric  the figure in the plots and the table of languages; by default the first, dev.le10
    overwrite  whether to write into a folder that has other tables or plots

  Current values:

  $CONFIG
