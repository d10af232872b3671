# shopmem behind Caddy, which gets and renews the TLS certificate. See docs/operations.md.
# It reads ./shop/shopmem.toml, and SHOPMEM_DOMAIN and the secrets from ./.env.
services:
  shopmem:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    volumes:
      - ./shop:/etc/shopmem:ro
      - data:/var/lib/shopmem
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 40s # turns in flight finish first
    logging:
      driver: local # which rotates

  caddy:
    image: caddy:2
    environment:
      SHOPMEM_DOMAIN: ${SHOPMEM_DOMAIN:?set SHOPMEM_DOMAIN in deploy/.env}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped
    logging:
      driver: local

networks:
  default:
    ipam:
      config:
        - subnet: 172.28.7.0/24 # fixed, so that trusted_proxies can name it

volumes:
  data:
  certificates:
