FROM python:3.13-slim AS build
RUN python -m venv /opt/felt
WORKDIR /source
COPY requirements/run.txt requirements/run.txt
RUN /opt/felt/bin/pip install --no-cache-dir --no-deps --only-binary :all: --requirement requirements/run.txt
COPY pyproject.toml README.md ./
COPY shared shared
COPY services services
COPY apps apps
RUN /opt/felt/bin/pip install --no-cache-dir --no-deps --no-build-isolation .

FROM python:3.13-slim
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home felt \
    && install -d -o felt -g felt -m 755 /secrets/redis \
    && install -d -o felt -g felt -m 700 /keys /archive /certificate \
       /secrets/default /secrets/reader /secrets/dealer /secrets/bank /secrets/edge /secrets/archiver \
       /secrets/groups
COPY --from=build /opt/felt /opt/felt
ENV PATH=/opt/felt/bin:$PATH PYTHONUNBUFFERED=1 FELT_KEYS=/keys
USER felt
WORKDIR /home/felt
EXPOSE 2121/udp
CMD ["felt", "--help"]
