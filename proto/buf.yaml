version: v2
lint:
  use: [STANDARD, COMMENTS]
breaking:
  use: [FILE]
  # Marking a call NO_SIDE_EFFECTS only adds GET to the ways of making it.
  except: [RPC_SAME_IDEMPOTENCY_LEVEL]
  ignore_only:
    # No Java could be generated with its released name, which is also a message's.
    FILE_SAME_JAVA_OUTER_CLASSNAME: [citadels/v1/game.proto]
modules:
  - path: .
    excludes: [node_modules]
