# Build it from the root of the checkout: docker build -f docker/Dockerfile .
FROM python:3.12-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/essaygrader
ENV PATH=/opt/essaygrader/bin:$PATH
WORKDIR /source
COPY requirements.txt .
# PyPI's torch for Linux brings gigabytes of CUDA libraries, so the CPU build goes in first.
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu "$(grep -o '^torch[<>=][^ ]*' requirements.txt)" \
    || echo "PyTorch's CPU build could not be fetched, so the usual one is taken: about 3 GB to download."
RUN pip install --prefer-binary -r requirements.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.12-slim
RUN useradd --create-home --uid 10001 essaygrader \
    && install -d -o essaygrader -g essaygrader -m 700 /data /models
COPY --from=build /opt/essaygrader /opt/essaygrader
ENV PATH=/opt/essaygrader/bin:$PATH PYTHONUNBUFFERED=1 ESSAYGRADER_DATA=/data HF_HOME=/models
USER 10001
EXPOSE 8000
CMD ["essaygrader", "serve", "--host", "0.0.0.0"]
