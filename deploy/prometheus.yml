# Merge into Prometheus's config. With several servers, list each one, not the load balancer.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: shopmem
    scrape_interval: 1m
    authorization:
      credentials_file: shopmem-admin-token
    static_configs:
      - targets: ["127.0.0.1:8000"]
