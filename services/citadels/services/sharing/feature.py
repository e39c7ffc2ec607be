"""Sharing's place in a node. Its one part needs only other parts."""

from citadels.services.runtime.feature import Feature

SHARING = Feature()
