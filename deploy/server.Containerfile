# roost's server, which is also the init container of each workspace. From the top of the checkout:
#   podman build --file deploy/server.Containerfile --tag REGISTRY/roost-server:VERSION .
FROM docker.io/library/python:3.11-slim-bookworm AS build

COPY . /source
# That builds the web app, so it needs the npm registry as well as PyPI.
RUN python -m venv /opt/roost \
 && /opt/roost/bin/pip install --no-cache-dir --constraint /source/requirements-dev.txt '/source[kubernetes,slack]'

FROM docker.io/library/python:3.11-slim-bookworm

RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates git git-lfs openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1000 --create-home --home-dir /var/lib/roost roost

COPY --from=build /opt/roost /opt/roost
COPY deploy/roost-unpack /usr/local/bin/
# The base image has no compiled standard library, and neither a pod nor the server can write one.
RUN python -m compileall -q -x '/(test|lib2to3|site-packages)/' /usr/local/lib/python3.11 \
 && /opt/roost/bin/python -m roost.places.portable /usr/local/share/roost \
 && ln -s /opt/roost/bin/roost /usr/local/bin/roost

ENV ROOST_HOME=/var/lib/roost/home
USER 1000:1000
EXPOSE 7879 7880
ENTRYPOINT ["tini", "--"]
CMD ["roost", "server", "run", "--set", "server.listen=0.0.0.0:7879", "--set", "server.monitor=0.0.0.0:7880"]
