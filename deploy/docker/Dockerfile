# Build from the repository's root: docker build -f deploy/docker/Dockerfile .

# The Caddyfile is part of an image, so that going back a version brings back the old one too.
FROM caddy:2.11-alpine AS caddy
COPY deploy/Caddyfile /etc/caddy/Caddyfile

FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/hudserver/venv \
    && /opt/hudserver/venv/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && install -D -m 755 -t /opt/hudserver/deploy \
        /source/deploy/backup /source/deploy/first_token.py /source/deploy/docker/backup-daily

FROM python:3.11-slim AS hudserver
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin hudserver \
    && install -d -m 700 -o hudserver -g hudserver /data
COPY --from=build /opt/hudserver /opt/hudserver
ENV PATH=/opt/hudserver/venv/bin:$PATH PYTHONUNBUFFERED=1 HUDSERVER_HOST=0.0.0.0 HUDSERVER_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.getenv('HUDSERVER_PORT') or 8000)); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["hudserver", "serve"]
