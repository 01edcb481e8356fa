# regcourse in a Linux container, for a Mac or Windows. docs/container.md has the commands.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 socat tini \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && install /source/container/entry.sh /usr/local/bin/entry \
    && rm -rf /source

# `init` will have no network. Without the data the image still serves a course that exists.
RUN XDG_CACHE_HOME=/opt python -c "from course import data_files; data_files.download()" \
    || echo "The data could not be downloaded, so init will need --stand-in." \
    && mkdir -p /opt/regression-course \
    && chmod -R a+rX /opt/regression-course

RUN install -d -m 700 -o daemon /page

# Students' scratch folders are here, on disk and outside the shared folder.
VOLUME /tmp
WORKDIR /class
ENV HOME=/tmp/home USER=Instructor
ENTRYPOINT ["tini", "--", "entry"]
