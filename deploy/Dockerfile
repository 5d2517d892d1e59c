FROM python:3.13-slim
WORKDIR /app
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY engine engine
RUN pip install --no-cache-dir ".[metrics]" \
    && useradd --system --uid 10001 war \
    && install -d -m 700 -o war /data
USER war
WORKDIR /data
VOLUME /data
ENTRYPOINT ["casualty-war"]
# Docker waits a minute at most between restarts, and Discord resets the token after 1,000 logins in a day.
CMD ["run", "--pause-on-failure", "120"]
