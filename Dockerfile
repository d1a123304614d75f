FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml requirements.txt README.md LICENSE ./
COPY src src
# As constraints, the pins hold but the development tools stay out.
RUN python -m venv /opt/cyclescout \
    && /opt/cyclescout/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/cyclescout /opt/cyclescout
# pg_dump, for the backup before an upgrade. It must be no older than the server in docker-compose.yml.
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql-client-15 && rm -r /var/lib/apt/lists/*
RUN useradd --uid 10001 --create-home --home-dir /var/lib/cyclescout cyclescout
ENV PATH=/opt/cyclescout/bin:$PATH CYCLESCOUT_HOME=/var/lib/cyclescout
USER 10001
WORKDIR /var/lib/cyclescout
VOLUME /var/lib/cyclescout
EXPOSE 8000
CMD ["cyclescout", "serve", "--host", "0.0.0.0", "--port", "8000"]
