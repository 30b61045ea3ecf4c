FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/treecast
ENV PATH=/opt/treecast/bin:$PATH
WORKDIR /source
COPY requirements.lock ./
RUN pip install --no-cache-dir -r requirements.lock
COPY pyproject.toml README.md ./
COPY app app
COPY migrations migrations
RUN pip install --no-cache-dir --no-deps .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home treecast \
    && install -d -o treecast -g treecast /data
COPY --from=build /opt/treecast /opt/treecast
ENV PATH=/opt/treecast/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TREECAST_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/home/treecast/kernels
USER 10001
WORKDIR /home/treecast
# Compiled now, the kernels keep a container's first forecast from waiting for them.
RUN python -c "from treecast.services.fitting import warm_up; warm_up()"
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/health/ready', timeout=8)"]
ENTRYPOINT ["treecast"]
CMD ["serve", "--host", "0.0.0.0"]
