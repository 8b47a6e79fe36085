# The service alone. Give it a Neo4j with WORKSEAL_NEO4J_URI, as docker-compose.yml does.
FROM python:3.11-slim AS build

RUN python -m venv /opt/workseal
ENV PATH=/opt/workseal/bin:$PATH
WORKDIR /source
# The libraries come first, so that a change to the code reuses their layer.
COPY requirements/serve.txt .
RUN pip install --no-cache-dir --require-hashes -r serve.txt
COPY . .
RUN pip install --no-cache-dir --no-index --no-build-isolation .

FROM python:3.11-slim

COPY --from=build /opt/workseal /opt/workseal
RUN useradd --uid 10001 --create-home workseal \
    && install -d -o workseal -g workseal -m 700 /var/lib/workseal
ENV PATH=/opt/workseal/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    WORKSEAL_HOME=/var/lib/workseal
USER workseal
WORKDIR /var/lib/workseal
# It holds the operator's key.
VOLUME /var/lib/workseal
EXPOSE 7411

HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:7411/healthz')"]
ENTRYPOINT ["workseal"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7411"]
