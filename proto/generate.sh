#!/bin/sh
# Writes the Python code for the API beside its .proto files.
set -eu
cd "$(dirname "$0")"
PATH="$PWD/../.venv/bin:$PATH:$PWD/../.tools/bin"

# Generated code needs a protobuf at least as new as its generator, and users' environments pin
# theirs. So the generator is as old as the lower bound in pyproject.toml, and is installed apart.
protoc() {
  uv tool run --quiet --python 3.11 --from grpcio-tools==1.62.3 \
    python -m grpc_tools.protoc -I . "$@"
}

rm -f citadels/v1/*_pb2*
protoc \
  --python_out=. --mypy_out=quiet:. \
  --grpc_python_out=. --mypy_grpc_out=quiet:. \
  citadels/v1/*.proto
# protoc writes these even for a file with no service.
grep -L '^service ' citadels/v1/*.proto | sed 's/\.proto$//' | while read -r name; do
  rm -f "${name}_pb2_grpc.py" "${name}_pb2_grpc.pyi"
done
# The same files with their comments, for reflection and for the API reference.
protoc --include_source_info -o citadels/v1/api.binpb citadels/v1/*.proto
python -m citadels.services.describing.reference > ../docs/api.md
