"""A self-hosted shopping assistant that remembers one thing between visits."""
