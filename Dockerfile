FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/citadels UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change of code reuses their layer.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --extra nats --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --extra nats --no-editable

FROM python:3.13-slim
# Fonts for players' names in the pictures of links.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core fonts-noto-cjk \
  && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 10001 citadels
COPY --from=build /opt/citadels /opt/citadels
ENV PATH=/opt/citadels/bin:$PATH CITADELS_HOST=0.0.0.0 PYTHONUNBUFFERED=1
USER citadels
EXPOSE 50051 8080
HEALTHCHECK --interval=5s --timeout=5s --start-period=30s \
  CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8080/healthz')"]
ENTRYPOINT ["citadels"]
CMD ["serve"]
