# docker build -t dcrfae .
# docker run --gpus all --user "$(id -u):$(id -g)" -v "$PWD:/project" dcrfae +lang=basque variant=fl
#
# `--build-arg TORCH=cu126` suits older GPUs and drivers. NVIDIA's base images refuse to start on a
# driver that is too old for their CUDA, so the base changes with PyTorch's build.
ARG TORCH
FROM nvidia/cuda:13.0.1-base-ubuntu24.04 AS cu130
FROM nvidia/cuda:12.6.3-base-ubuntu24.04 AS cu126
FROM ${TORCH:-cu130}

# Triton compiles its launcher at run time, with gcc and Python's headers.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates gcc libc6-dev libgomp1 python3-dev python3-venv \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/dcrfae
COPY pyproject.toml constraints.txt README.md ./
COPY conf conf
COPY dcrfae dcrfae
# On Linux, PyTorch's default wheel is its build for CUDA 13.0.
ARG TORCH
RUN python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt . \
        ${TORCH:+--extra-index-url https://download.pytorch.org/whl/$TORCH $(grep ^torch== constraints.txt)+$TORCH}
ENV PATH=/opt/venv/bin:$PATH

# Downloads and compiled kernels stay with the results, in the mounted folder. Nothing else is
# written to, so the user needs no name or home, and the root may be read-only.
WORKDIR /project
RUN chmod 1777 /project
ENV XDG_CACHE_HOME=/project/.cache
ENV CUDA_CACHE_PATH=/project/.cache/cuda
ENV MPLCONFIGDIR=/project/.cache/matplotlib
ENV NUMBA_CACHE_DIR=/project/.cache/numba
ENV TORCHINDUCTOR_CACHE_DIR=/project/.cache/inductor
ENV TRITON_CACHE_DIR=/project/.cache/triton
ENTRYPOINT ["python", "-m", "dcrfae.train"]
