"""The commands of organisers and moderators."""
