# From the repository's root:
#   docker build -f deploy/Dockerfile -t synthgen .
#   docker run --rm --user "$(id -u):$(id -g)" -v "$PWD:/data" synthgen render --config driver
FROM python:3.13-slim-bookworm

# Blender links against these even without a screen.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libx11-6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir "/source[ray]" && rm -rf /source

# A first run fetches and bakes the assets, so that containers need no network. Any user may add
# to the cache, where the driver keeps compiled kernels too.
ENV SYNTHGEN_CACHE=/cache CUDA_CACHE_PATH=/cache/cuda OPTIX_CACHE_PATH=/cache/optix HOME=/tmp
RUN synthgen render --config tiny --device cpu --out /first-run \
    && rm -rf /first-run /tmp/.cache /tmp/.config \
    && chmod -R a+rwX /cache

# With --gpus, NVIDIA's runtime mounts these parts of the driver. OptiX comes with graphics.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics

WORKDIR /data
ENTRYPOINT ["synthgen"]
CMD ["--help"]
