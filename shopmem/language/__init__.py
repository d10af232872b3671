"""Understanding a message, from language packs and the catalog's vocabulary."""
