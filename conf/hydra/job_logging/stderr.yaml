# Progress and warnings go to standard error, so that standard output holds results alone.
version: 1
disable_existing_loggers: false
handlers:
  console:
    class: logging.StreamHandler
    stream: ext://sys.stderr
root:
  level: WARNING
  handlers: [console]
loggers:
  dcrfae:
    level: INFO
