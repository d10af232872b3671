# Two servers on one Redis. See docs/redis.md.
#   docker compose -f compose.yaml -f compose.redis.yaml up -d
# The config needs redis_url = "redis://redis:6379", and ./.env needs SHOPMEM_REDIS_PASSWORD.
services:
  shopmem:
    depends_on: [redis]

  shopmem-2:
    extends:
      file: compose.yaml
      service: shopmem
    depends_on: [redis]
    volumes:
      - data-2:/var/lib/shopmem # each server builds its own search index

  caddy:
    environment:
      SHOPMEM_UPSTREAMS: shopmem:8000 shopmem-2:8000

  redis:
    image: redis:7
    command:
      - redis-server
      - /etc/redis/redis.conf
      - --requirepass
      - ${SHOPMEM_REDIS_PASSWORD:?set SHOPMEM_REDIS_PASSWORD in deploy/.env}
    volumes:
      - ./redis.conf:/etc/redis/redis.conf:ro
      - redis:/data
    restart: unless-stopped
    logging:
      driver: local

volumes:
  data-2:
  redis:
