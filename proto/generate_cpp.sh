#!/bin/sh
# Runs protoc for C++. Usage: sh generate_cpp.sh --cpp_out=OUT [more options for protoc]
#
# C++ calls the length of `View.deck` deck_size(), and View has a field of that name too, so plain
# protoc writes code that does not compile. Here the list is `deck_cards`, with the same number and
# JSON name, so the server sees no difference.
set -eu
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir -p "$copy/citadels/v1"
for file in "$(dirname "$0")"/citadels/v1/*.proto; do
  sed 's/repeated string deck = 15;/repeated string deck_cards = 15 [json_name = "deck"];/' \
    "$file" >"$copy/citadels/v1/$(basename "$file")"
done
protoc -I "$copy" "$@" "$copy"/citadels/v1/*.proto
