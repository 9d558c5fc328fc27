FROM python:3.11-slim-bookworm

COPY requirements.txt requirements.lock /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt --constraint /source/requirements.lock
COPY . /source/
RUN pip install --no-cache-dir --no-deps /source

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home diarize && install -d -o diarize -g diarize -m 700 /data /secrets
USER 10001
WORKDIR /data
ENV DIARIZE_DATA=/data DIARIZE_MODELS=/data/models HF_HOME=/data/huggingface NUMBA_CACHE_DIR=/data/numba

VOLUME /data
EXPOSE 8000
CMD ["diarize-web", "serve", "--host=0.0.0.0"]
