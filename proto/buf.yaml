version: v2
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
modules:
  - path: .
    excludes: [node_modules]
