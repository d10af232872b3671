"""A store's products and policies: importing, indexing and searching them."""
