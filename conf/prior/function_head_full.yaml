# Another name for `function_head`.
defaults:
  - function_head
