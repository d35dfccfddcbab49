# TensorFlow 2.22.0, Python 3.11, CPU only (conda backend), for linux-64
# Written by tfenv, with the folder Dockerfile.tfenv. Export again when the lock changes.
# Build it from the folder that has both: docker build -t IMAGE -f THIS-FILE .
# Prove it where it runs: docker run --rm IMAGE tfenv verify /opt/tf
FROM --platform=linux/amd64 debian:bookworm-slim
USER root
# Mirrors: --build-arg NAME=URL. Logins: --secret id=netrc,src=FILE, which the image does not keep.
ARG PIP_INDEX_URL
ARG TFENV_INDEX_URL
ARG TFENV_CONDA_MIRROR
RUN set -e; \
    if ! python3 -c 'import ensurepip, ssl, sys; assert sys.version_info >= (3, 10)' 2>/dev/null; then \
      if command -v apt-get >/dev/null; then \
        apt-get update; \
        DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates python3-venv; \
        apt-get clean; rm -rf /var/lib/apt/lists/*; \
      elif command -v dnf >/dev/null; then \
        dnf install -y python3.12; dnf clean all; \
      fi; \
    fi
COPY Dockerfile.tfenv/tool /opt/tfenv/lock/tool
RUN --mount=type=secret,id=netrc,target=/root/.netrc set -e; \
    for python in python3 python3.12 ''; do \
      [ -n "$python" ] || { echo 'tfenv needs Python 3.10 or later: export with another --base' >&2; exit 1; }; \
      if $python -c 'import sys; assert sys.version_info >= (3, 10)' 2>/dev/null; then break; fi; \
    done; \
    umask 022; \
    $python -m venv /opt/tfenv/tool; \
    /opt/tfenv/tool/bin/pip install --quiet --no-cache-dir --prefer-binary /opt/tfenv/lock/tool/tfenv-*.whl; \
    mkdir -p /usr/local/bin; ln -sf /opt/tfenv/tool/bin/tfenv /usr/local/bin/tfenv
COPY Dockerfile.tfenv /opt/tfenv/lock
RUN --mount=type=secret,id=netrc,target=/root/.netrc set -e; \
    umask 022; chmod -R a+rX /opt/tfenv/lock; \
    TFENV_DATA_DIR=/opt/tfenv/data TFENV_CACHE_DIR=/opt/tfenv/cache tfenv create --lock /opt/tfenv/lock --prefix /opt/tf --group dev; \
    rm -rf /opt/tfenv/cache; mkdir -p /opt/tfenv/data; \
    chmod -R a+rX /opt/tf /opt/tfenv/data
ENV PATH="/opt/tf/bin:$PATH"
CMD ["python"]
