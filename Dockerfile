# docker build -t dcrfae .
# docker run --gpus all -v "$PWD:/project" dcrfae +lang=basque variant=fl
FROM nvidia/cuda:13.0.1-base-ubuntu24.04

RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libgomp1 python3-venv && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/dcrfae
COPY pyproject.toml constraints.txt README.md ./
COPY conf conf
COPY dcrfae dcrfae
# On Linux, PyTorch's wheel from PyPI is its CUDA build.
RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt .
ENV PATH=/opt/venv/bin:$PATH

# Downloads and compiled kernels stay with the results, in the mounted folder.
WORKDIR /project
ENV XDG_CACHE_HOME=/project/.cache
ENV NUMBA_CACHE_DIR=/project/.cache/numba
ENTRYPOINT ["python", "-m", "dcrfae.train"]
