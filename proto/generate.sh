#!/bin/sh
# Writes the Python code for the API beside its .proto files.
set -eu
cd "$(dirname "$0")"
PATH="$PWD/../.venv/bin:$PATH"
rm -f citadels/v1/*_pb2* citadels/v1/*_connect.py
python -m grpc_tools.protoc -I . \
  --python_out=. --mypy_out=quiet:. \
  --grpc_python_out=. --mypy_grpc_out=quiet:. \
  citadels/v1/*.proto
# protoc writes these even for a file with no service.
grep -L '^service ' citadels/v1/*.proto | sed 's/\.proto$//' | while read -r name; do
  rm -f "${name}_pb2_grpc.py" "${name}_pb2_grpc.pyi"
done
# The API reference comes from the same files' comments.
image=$(mktemp)
trap 'rm -f "$image"' EXIT
python -m grpc_tools.protoc -I . --include_source_info -o "$image" citadels/v1/*.proto
python reference.py "$image" > ../docs/api.md
